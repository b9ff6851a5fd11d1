// Lists a commit's files from git's tree objects. Commits share nearly all their folders, so only those that differ
// from the last listing are read.
import { LRUCache } from 'lru-cache';
import { LIMITS, LimitError } from '../limits.ts';
import type { GitObject, ObjectReader } from './objects.ts';
import { GitError } from './run.ts';

export interface TreeEntry {
  mode: string;
  oid: string;
}

/** Every file of a commit, by path, in git's order. */
export type Tree = ReadonlyMap<string, TreeEntry>;

interface Listed extends TreeEntry {
  path: string;
  /** What a folder holds. */
  entries?: Listed[] | undefined;
}

/** The root that was last listed in each git directory. */
const latest = new LRUCache<string, Listed>({ maxSize: 150_000 });

function within(limit: 'treeEntries' | 'folderDepth' | 'pathLength', actual: number): void {
  if (actual > LIMITS[limit]) throw new LimitError(limit, actual, LIMITS[limit]);
}

/** `revision` is the full id of a commit or a tree. */
export async function readTree(objects: ObjectReader, gitDir: string, revision: string): Promise<Tree> {
  async function read(name: string): Promise<GitObject> {
    const object = await objects.request('contents', name);
    if (object?.type !== 'tree') throw new GitError('cat-file', 128, `unable to read tree ${name}`);
    return object;
  }

  const root: Listed = { mode: '40000', oid: `${revision}^{tree}`, path: '' };
  let count = 0;
  // A level at a time, so that the limits are met before the work is done.
  for (let level = [{ folder: root, earlier: latest.get(gitDir) }], depth = 0; level.length > 0; depth++) {
    within('folderDepth', depth);
    const wanted = new Set(level.map(({ folder }) => folder.oid));
    const fetched = new Map(await Promise.all([...wanted].map(async (oid) => [oid, await read(oid)] as const)));
    level = level.flatMap(({ folder, earlier }) => {
      const object = fetched.get(folder.oid);
      folder.entries = object ? parseTree(object, folder === root ? '' : `${folder.path}/`) : [];
      within('treeEntries', (count += folder.entries.length));
      const known = new Map(earlier?.entries?.map((entry) => [entry.path, entry]));
      return folder.entries.flatMap((inner) => {
        if (inner.mode !== root.mode) return [];
        const old = known.get(inner.path);
        if (old?.oid === inner.oid) inner.entries = old.entries;
        return inner.entries ? [] : { folder: inner, earlier: old };
      });
    });
  }

  const tree = new Map<string, TreeEntry>();
  let size = 0;
  const add = (entry: Listed): unknown => {
    within('treeEntries', size++);
    return entry.entries ? entry.entries.forEach(add) : tree.set(entry.path, entry);
  };
  add(root);
  latest.set(gitDir, root, { size });
  return tree;
}

/** Each entry is `mode name\0` and then the object's id as bytes. */
function parseTree({ bytes, oid }: GitObject, prefix: string): Listed[] {
  const idBytes = oid.length / 2;
  // Slicing a string costs far less than decoding each field.
  const [raw, hex] = [bytes.toString('latin1'), bytes.toString('hex')];
  const entries: Listed[] = [];
  for (let at = 0; at < raw.length; ) {
    const space = raw.indexOf(' ', at);
    const end = raw.indexOf('\0', space);
    if (space < 0 || end < 0) throw new GitError('cat-file', 128, 'corrupt tree');
    const mode = raw.slice(raw[at] === '0' ? at + 1 : at, space);
    within('pathLength', prefix.length + end - space - 1);
    at = end + 1 + idBytes;
    entries.push({ mode, path: prefix + bytes.toString('utf8', space + 1, end), oid: hex.slice(2 * end + 2, 2 * at) });
  }
  return entries;
}
