import { LRUCache } from 'lru-cache';
import { remembered } from '../collections.ts';
import { LIMITS } from '../limits.ts';
import { decode, splitLines } from '../text/text.ts';
import { textOf } from './content.ts';
import { ObjectReader } from './objects.ts';
import { type GitOptions, runGit } from './run.ts';
import { readTree, type Tree, type TreeEntry } from './trees.ts';

export const MODE = { symlink: '120000', submodule: '160000' } as const;

/** Inside a git directory: where the code index keeps what it read. */
export const INDEX_FOLDER = 'assay-index';

export type { Tree, TreeEntry };

export interface Commit {
  sha: string;
  /** Seconds since 1970. */
  time: number;
  subject: string;
  body: string;
}

/**
 * Read access to a bare repository that Assay configured itself: the service's cache, or the CLI's view of a
 * checkout's objects. It serves one review, and must be closed.
 */
export class Repository {
  #reader: ObjectReader | undefined;
  readonly #trees = new Map<string, Promise<Tree>>();
  readonly #sizes = new LRUCache<string, number>({ max: 10_000 });
  readonly #reading = new Map<string, Promise<string | null>>();
  readonly #texts = new LRUCache<string, string>({ maxSize: 16_000_000, sizeCalculation: (text) => text.length + 1 });

  constructor(
    readonly gitDir: string,
    readonly signal?: AbortSignal,
  ) {}

  get #objects(): ObjectReader {
    return (this.#reader ??= new ObjectReader(this.gitDir, this.signal));
  }

  async run(args: readonly string[], options: GitOptions = {}): Promise<string> {
    return decode(await runGit(this.gitDir, args, { signal: this.signal, ...options }));
  }

  async resolveCommit(revision: string): Promise<string | null> {
    return (await this.#objects.request('info', `${revision}^{commit}`))?.oid ?? null;
  }

  async mergeBase(a: string, b: string): Promise<string | null> {
    return (await this.run(['merge-base', a, b], { okCodes: [1] })).trim() || null;
  }

  /** False too when the repository lacks `ancestor`. A commit is its own ancestor. */
  async isAncestor(ancestor: string, descendant: string): Promise<boolean> {
    const sha = await this.resolveCommit(ancestor);
    return sha !== null && (await this.mergeBase(sha, descendant)) === sha;
  }

  /** `revision` is the full id of a commit or a tree. */
  tree(revision: string): Promise<Tree> {
    return remembered(this.#trees, revision, () => readTree(this.#objects, this.gitDir, revision));
  }

  /** Null when the repository lacks the object. */
  async sizeOf(oid: string): Promise<number | null> {
    const size = this.#sizes.get(oid) ?? (await this.#objects.request('info', oid))?.size;
    this.#sizes.set(oid, size);
    return size ?? null;
  }

  /** The text of a blob; null when it is absent, binary or past the size limit. */
  async readBlob(oid: string): Promise<string | null> {
    const known = this.#texts.get(oid);
    if (known !== undefined) return known;
    return remembered(this.#reading, oid, async () => {
      const bytes = await this.readAnyBytes(oid);
      const text = bytes && textOf(bytes);
      if (text !== null) this.#texts.set(oid, text);
      this.#reading.delete(oid);
      return text;
    });
  }

  /** A blob that git itself takes for text, neither decoded nor kept. */
  async readBytes(oid: string): Promise<Buffer | null> {
    const bytes = await this.readAnyBytes(oid);
    // Git's own test for binary content.
    return bytes?.subarray(0, 8000).includes(0) ? null : bytes;
  }

  /** As `readBytes`, binary or not. */
  async readAnyBytes(oid: string, most: number = LIMITS.fileBytes): Promise<Buffer | null> {
    const size = await this.sizeOf(oid);
    if (size === null || size > most) return null;
    const object = await this.#objects.request('contents', oid);
    return object?.type === 'blob' ? object.bytes : null;
  }

  /** The text of a file, on the terms of `readBlob`. A symbolic link reads as its target's path. */
  async readFile(revision: string, path: string): Promise<string | null> {
    const entry = (await this.tree(revision)).get(path);
    return entry ? this.readBlob(entry.oid) : null;
  }

  /** None when the file is absent or is not text. */
  async readLines(revision: string, path: string): Promise<string[]> {
    return splitLines((await this.readFile(revision, path)) ?? '');
  }

  /** As `readBlob`, but no blob and no text both read as empty. */
  async readOrEmpty(oid: string | null | undefined): Promise<string> {
    return (oid && (await this.readBlob(oid))) ?? '';
  }

  /** Newest first. Fields are parted by NUL, which no message can hold, so a message cannot forge an entry. */
  async log(args: readonly string[], options?: GitOptions): Promise<Commit[]> {
    const fields = (await this.run(['log', '-z', '--format=%H%x00%ct%x00%s%x00%b', ...args], options)).split('\0');
    const commits: Commit[] = [];
    for (let i = 0; i + 4 <= fields.length; i += 4) {
      const [sha = '', time, subject = '', body = ''] = fields.slice(i, i + 4);
      commits.push({ sha, time: Number(time), subject, body: body.trim() });
    }
    return commits;
  }

  /** Ends the git process and forgets what was read. Call it only when no read is under way. */
  close(): void {
    this.#trees.clear();
    this.#texts.clear();
    this.#reader?.close();
    this.#reader = undefined;
  }
}
