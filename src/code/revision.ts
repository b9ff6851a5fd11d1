// The parsed files of one revision, and the search for the ones that declare a name.
import { posix } from 'node:path';
import { compareText, groupBy, remembered } from '../collections.ts';
import { messageOf } from '../errors.ts';
import { isProse } from '../git/file-kinds.ts';
import type { Repository } from '../git/repository.ts';
import { Files } from './files.ts';
import { familyOf, isImportLine } from './languages/index.ts';
import { Linker } from './linker.ts';
import { parseFile } from './parse/index.ts';
import { isAside } from './samples.ts';
import { MAX_LINE, Source } from './source.ts';
import type { Declaration } from './types.ts';
import { filesWith, indexOfWord, linesWith } from './words.ts';

export interface Declared {
  source: Source;
  declaration: Declaration;
}

export const declaredIn = (source: Source, name: string): Declared[] =>
  source.named(name).map((declaration) => ({ source, declaration }));

/** How many files a search for a declaration looks through as text, and how many of those it parses. */
export interface Effort {
  scanned: number;
  parsed: number;
}

/** Of a name in this many times more files than are scanned, such as `Math`, only the asking folder is worth ranking. */
const UBIQUITOUS = 25;

const USE_BEFORE = /[=(,[!]|(?:\.|->|\b(?:return|new|await|throw|else|if|unless|case|extends|implements) )\s*$/;
const DECLARING =
  /\b(?:class|interface|struct|enum|trait|module|object|record|protocol|type|define|def|fu?n|func)\b[^={]*$/;

/** By a glance at the line, which spares parsing the files that only use a name. */
function mayDeclare(text: string, name: string): boolean {
  const at = indexOfWord(text, name);
  if (at >= MAX_LINE || /^\s*(?:\/[/*]|\* |# )/.test(text) || isImportLine(text)) return false;
  const [before, after] = [text.slice(0, at), text.slice(at + name.length, MAX_LINE)];
  if (/^ *=[^=]/.test(after)) return !before.includes('(');
  if (DECLARING.test(before) && /(?:[\w>]\.?|^func \(.*\)) ?$/.test(before) && !/^[^(]*\([^)]*$/.test(before))
    return true;
  if (USE_BEFORE.test(before) || /^(?:\.|::|->|\??[ *&]+\w+ *[=;,)(])/.test(after)) return false;
  return before.trim() !== '' || !/^\((?!.*\) ?[:{])(?!$)/.test(after);
}

const simplified = (name: string): string => name.toLowerCase().replace(/[_-]/g, '');

/** A large change asks about a common name's files once for each of its own, so these two remember a list's answers. */
const stems = new WeakMap<string[], Map<string, string[]>>();
const folders = new WeakMap<string[], Map<string, string[]>>();

function namedAfter(name: string, paths: string[]): string[] {
  const byStem = remembered(stems, paths, () => groupBy(paths, (path) => simplified(posix.parse(path).name)));
  return byStem.get(simplified(name)) ?? [];
}

function under(folder: string, paths: string[]): string[] {
  const byFolder = remembered(folders, paths, () => new Map());
  return remembered(byFolder, folder, () => paths.filter((path) => path.startsWith(folder)));
}

/** Code before tests and examples, then what `prefers` picks, then by the folders shared with `from`. */
export function nearestFirst(paths: string[], from: string, prefers?: (path: string) => boolean): string[] {
  const ranked = paths.map((path) => {
    let shared = 0;
    while (shared < path.length && path[shared] === from[shared]) shared++;
    const nearness = path === from ? Infinity : from.lastIndexOf('/', shared);
    return { path, nearness, tier: 2 * Number(isAside(path)) + Number(path !== from && !prefers?.(path)) };
  });
  return ranked
    .sort((a, b) => a.tier - b.tier || b.nearness - a.nearness || compareText(a.path, b.path))
    .map(({ path }) => path);
}

export class Revision {
  readonly #sources = new Map<string, Promise<Source>>();
  readonly #holders = new Map<string, Promise<string[]>>();
  readonly #declares = new Map<string, Promise<boolean>>();
  #linker: Promise<Linker> | undefined;

  constructor(
    readonly repo: Repository,
    readonly id: string,
  ) {}

  get linker(): Promise<Linker> {
    return (this.#linker ??= this.repo.tree(this.id).then((tree) => new Linker(new Files(this.repo, this.id, tree))));
  }

  /** An absent file reads as empty, and one that cannot be parsed as text. */
  source(path: string): Promise<Source> {
    return remembered(this.#sources, path, async () => {
      const parsing = parseFile(this.repo, this.id, path, 'syntax').catch(messageOf);
      const [text, syntax] = await Promise.all([this.repo.readFile(this.id, path), parsing]);
      return typeof syntax === 'string'
        ? new Source(path, text ?? '', null, syntax)
        : new Source(path, text ?? '', syntax);
    });
  }

  /** The files that may hold `word`, or each word of a phrase; with `from`, only those whose code can name what that file's can. */
  holders(word: string, from = ''): Promise<string[]> {
    const family = from && familyOf(from);
    return remembered(this.#holders, `${family} ${word}`, async () => {
      const paths = await filesWith(this.repo, this.id, word);
      return paths.filter((path) => (from ? familyOf(path) === family : !isProse(path)));
    });
  }

  /** Declarations of `name` among `paths`, from the files named after it or its `owner` outwards from `from`. */
  async declarationsOf(
    name: string,
    owner: string | null,
    from: string,
    paths: string[],
    effort: Effort,
  ): Promise<Declared[]> {
    const namesakes = namedAfter(owner ?? name, paths);
    const search = async (candidates: string[]) => {
      const scanned = nearestFirst(candidates, from).slice(0, effort.scanned);
      const glances = await Promise.all(scanned.map((path) => this.#mayDeclare(path, name)));
      const likely = scanned.filter((_, index) => glances[index]).slice(0, effort.parsed);
      const sources = await Promise.all(likely.map((path) => this.source(path)));
      return sources.flatMap((source) => declaredIn(source, name));
    };
    const inNamesakes = await search(namesakes);
    const isSettled = inNamesakes.some(({ declaration }) =>
      owner ? declaration.owner === owner : declaration.kind === 'type',
    );
    if (isSettled) return inNamesakes;
    const folder = from.slice(0, from.lastIndexOf('/') + 1);
    const others = paths.length > UBIQUITOUS * effort.scanned ? under(folder, paths) : paths;
    return [...inNamesakes, ...(await search(others.filter((path) => !namesakes.includes(path))))];
  }

  #mayDeclare(path: string, name: string): Promise<boolean> {
    return remembered(this.#declares, `${name} ${path}`, async () =>
      (await linesWith(this.repo, this.id, path, name)).some(({ text }) => mayDeclare(text, name)),
    );
  }
}
