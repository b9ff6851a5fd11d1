// The one answer to "where is this defined" and "who uses it", for the checks, the gathering and the model alike.
import { posix } from 'node:path';
import { remembered, sortedBy, uniqueBy } from '../collections.ts';
import type { Repository } from '../git/repository.ts';
import { ACCURACIES, type Accuracy, type Meaning, Meanings } from './meaning.ts';
import { type Declared, declaredIn, type Effort, nearestFirst, Revision } from './revision.ts';
import { isAside } from './samples.ts';
import { type Mention, nameOf, type Source } from './source.ts';
import type { Declaration } from './types.ts';

export { type Declaration, type Declared, nameOf };

export interface Definition extends Declared {
  path: string;
  accuracy: Accuracy;
}

export interface Use {
  path: string;
  line: number;
  text: string;
  /** The declaration that it stands in; empty outside any. */
  within: string;
  accuracy: Accuracy;
  /** Set when it declares the same member of a related type, or a subtype. */
  overrides?: true;
}

/** `unread` counts the files that may hold more. */
export interface Uses {
  uses: Use[];
  unread: number;
}

interface Scope {
  /** The file that asks for a definition, or that declares what is used. */
  from?: string | undefined;
  within?: ((path: string) => boolean) | undefined;
}

const LOOKUP: Effort = { scanned: 600, parsed: 20 };
const LOOKUP_FILES = 60;
const LOOKUP_NAMESAKES = 4;
const CALLEE: Effort = { scanned: 40, parsed: 3 };
/** In more files than this, a word alone says little about what it names. */
const TELLING = { plain: 10, compound: 100 };
const COMMON = 30;
const USUAL_LENGTH = 30_000;
const everywhere = () => true;

const indexes = new WeakMap<Repository, Map<string, CodeIndex>>();

/** `revision` is the full id of a commit or a tree. */
export function codeIndex(repo: Repository, revision: string): CodeIndex {
  const known = remembered(indexes, repo, () => new Map());
  return remembered(known, revision, () => new CodeIndex(repo, revision));
}

export class CodeIndex extends Revision {
  readonly #meanings = new Meanings(this);

  async declarationsIn(path: string): Promise<Declaration[]> {
    return (await this.source(path)).outline;
  }

  async enclosing(path: string, line: number): Promise<Declaration | null> {
    return (await this.source(path)).enclosing(line) ?? null;
  }

  /** Of a name as a person writes it, such as `total` or `Cart.total`. Best first. */
  async definitionsOf(written: string, { from = '', within = everywhere }: Scope = {}): Promise<Definition[]> {
    const { name, owner } = partsOf(written);
    const asking = await this.source(within(from) ? from : '');
    const mention = asking.mentionsOf(name).find(({ receiver }) => !owner || receiver.at(-1) === owner);
    const meant = mention ? await this.definitionsAt(asking, mention) : [];
    const paths = (await this.holders(name)).filter(within);
    const named = await this.declarationsOf(name, owner, from, paths, LOOKUP);
    const inherited = owner ? await this.#membersOf(asking, owner, name) : [];
    const ofOwner = [...named.filter(({ declaration }) => owner && declaration.owner === owner), ...inherited];
    const others = (ofOwner.length > 0 ? ofOwner : named).map((found) =>
      definitionOf(found, found.source.language ? 'syntax' : 'text'),
    );
    const all = [...meant, ...bodiesFirst(others)].filter(({ path }) => within(path));
    return uniqueBy(all, ({ declaration }) => declaration);
  }

  /** What one mention stands for. Best first. */
  async definitionsAt(source: Source, mention: Mention): Promise<Definition[]> {
    const meaning = await this.#meanings.of(source, mention);
    const definitions: Definition[] = [];
    for (const found of await this.#candidatesFor(meaning, mention.name)) {
      const accuracy = await this.#meanings.accuracy(meaning, found);
      if (accuracy) definitions.push(definitionOf(found, accuracy));
    }
    return sortedBy(bodiesFirst(definitions), ({ accuracy }) => ACCURACIES.indexOf(accuracy));
  }

  async #candidatesFor(meaning: Meaning, name: string): Promise<Declared[]> {
    if (meaning.kind === 'declared') return declaredIn(await this.source(meaning.path), meaning.name);
    if (meaning.kind !== 'member' && meaning.kind !== 'free') return [];
    const { source } = meaning;
    const type = meaning.kind === 'member' ? meaning.type : meaning.owner;
    const members = type ? await this.#membersOf(source, type, name) : [];
    const modules = source.language?.modules;
    if (members.length > 0 || (meaning.kind === 'free' && modules && !modules.packageOf)) return members;
    const paths = await this.holders(meaning.kind === 'member' && type ? `${type} ${name}` : name, source.path);
    if (meaning.kind === 'member' && paths.length > COMMON) return [];
    const shared = meaning.kind === 'free' && modules?.packageOf?.((await this.linker).files, source.path);
    const inReach = shared ? paths.filter((path) => shared.includes(path)) : paths;
    return this.declarationsOf(name, type, source.path, inReach, CALLEE);
  }

  /** As the type declares it, or else its nearest ancestor. */
  async #membersOf(source: Source, type: string, name: string): Promise<Declared[]> {
    for (const { source: file, declaration } of await this.#meanings.lineage(source, type)) {
      const members = declaredIn(file, name).filter((found) => found.declaration.owner === declaration.name);
      if (members.length > 0) return members;
    }
    return [];
  }

  /** Of a name as a person writes it. A name that nothing here declares is matched wherever code holds it. */
  async usesOf(written: string, scope: Scope = {}): Promise<Uses> {
    const { from = '', within = everywhere } = scope;
    const definitions = uniqueBy(
      await this.definitionsOf(written, scope),
      ({ path, declaration }) => `${declaration.owner} ${path}`,
    );
    const own = definitions.filter(({ path }) => path === from);
    const meant = (own.length > 0 ? own : definitions).slice(0, LOOKUP_NAMESAKES);
    const found = await Promise.all(meant.map((target) => this.usesOfDeclared(target, LOOKUP_FILES, within)));
    if (found.length > 0) {
      const uses = uniqueBy(bestFirst(found.flatMap(({ uses }) => uses)), ({ path, line }) => `${line} ${path}`);
      return { uses, unread: Math.max(...found.map(({ unread }) => unread)) };
    }
    const { name } = partsOf(written);
    const paths = nearestFirst((await this.holders(name)).filter(within), from);
    const sources = await Promise.all(paths.slice(0, LOOKUP_FILES).map((path) => this.source(path)));
    const uses = sources.flatMap((source) => source.mentionsOf(name).map(({ line }) => useAt(source, line, 'text')));
    return { uses, unread: paths.length - sources.length };
  }

  /** Best first, from the `most` likeliest files. The declaration may be another revision's, as a removed one is. */
  async usesOfDeclared(declared: Declared, most: number, within: (path: string) => boolean): Promise<Uses> {
    const target = await this.#asCalled(declared);
    const paths = (await this.#possibleUsers(target)).filter(within);
    const likeliest = await Promise.all(paths.slice(0, most).map((path) => this.repo.readFile(this.id, path)));
    // A few large files cost as much to parse as many small ones. The declaration's own is parsed already.
    let room = most * USUAL_LENGTH;
    const fitting = paths.slice(0, most).filter((path, index) => {
      const hasRoom = room > 0;
      if (path !== declared.source.path) room -= likeliest[index]?.length ?? 0;
      return hasRoom;
    });
    const sources = await Promise.all(fitting.map((path) => this.source(path)));
    const uses = await Promise.all(sources.map((source) => this.#usesIn(source, target, target !== declared)));
    return { uses: bestFirst(uses.flat()), unread: paths.length - sources.length };
  }

  /** The files of the ancestors of a member's type, when one of them declares it too. */
  async inheritedFrom({ source, declaration: { name, owner } }: Declared): Promise<string[]> {
    const lineage = owner ? await this.#meanings.lineage(source, owner) : [];
    const ancestors = lineage.filter(({ declaration }) => declaration.name !== owner);
    const declares = ({ source: file, declaration }: Declared) =>
      file.named(name).some((member) => member.owner === declaration.name);
    return ancestors.some(declares) ? ancestors.map((ancestor) => ancestor.source.path) : [];
  }

  /** A constructor is called by the name of its type. */
  async #asCalled(declared: Declared): Promise<Declared> {
    const { name, owner } = declared.declaration;
    const isConstructor = owner && (name === owner || name === declared.source.language?.constructorName);
    const type =
      isConstructor && declaredIn(declared.source, owner).find(({ declaration }) => declaration.kind === 'type');
    return type || declared;
  }

  async #possibleUsers({ source, declaration }: Declared): Promise<string[]> {
    const { name, owner } = declaration;
    const { path, language, linkage } = source;
    const exported = source.exportsOf(name);
    const [head = ''] = source.headOf(declaration).join(' ').split(name, 1);
    const isPrivate =
      /\b(?:file)?private\b(?! ?\()/.test(head) ||
      (owner === null && linkage?.module.complete && exported.length === 0);
    const reach = isPrivate ? 'file' : language?.reach?.(head, name);
    if (reach === 'file') return [path];

    const moduleWord = language?.modules?.importWord(path);
    const words = [name, ...exported].map((word) => (word === 'default' ? (moduleWord ?? name) : word));
    const holders = [...new Set((await Promise.all(words.map((word) => this.holders(word, path)))).flat())];
    const isBeside = (other: string) => posix.dirname(other) === posix.dirname(path);
    if (reach === 'folder') return nearestFirst(holders.filter(isBeside), path);
    // A user of a member mostly names its type, and an importer its module.
    const hint = owner || moduleWord;
    const naming = new Set(hint ? await this.holders(hint, path) : []);
    const isLikely = (other: string) => other === path || naming.has(other) || (!owner && isBeside(other));
    const isTelling = !hint || holders.length <= (/[a-z][A-Z_]|[A-Z]_/.test(name) ? TELLING.compound : TELLING.plain);
    return nearestFirst(isTelling ? holders : holders.filter(isLikely), path, isLikely);
  }

  async #usesIn(source: Source, target: Declared, onlyCalls: boolean): Promise<Use[]> {
    const { name, owner, kind } = target.declaration;
    const exported = target.source.exportsOf(name);
    const aliases = source.imports
      .flatMap(({ bindings }) => bindings)
      .filter(({ imported }) => !owner && [name, ...exported].includes(imported))
      .map(({ local }) => local);
    const uses: Use[] = [];
    for (const mention of [...new Set([name, ...aliases])].flatMap((word) => source.mentionsOf(word))) {
      const { line } = mention;
      const other = source.declaredBy(mention);
      if (other && !(other.kind === 'value' && (other.owner === owner || other.scope) && mention.receiver.length > 0)) {
        if (await this.#overrides({ source, declaration: other }, target))
          uses.push({ ...useAt(source, line, 'syntax'), overrides: true });
        continue;
      }
      const meaning = await this.#meanings.of(source, mention);
      const accuracy =
        mention.name === name || meaning.kind === 'declared' ? await this.#meanings.accuracy(meaning, target) : null;
      if (!accuracy) continue;
      const around = source.enclosing(line);
      const isSubtype = kind === 'type' && around?.bases.includes(name) && line <= around.headEnd;
      if (onlyCalls && !isSubtype && mention.use !== 'call') continue;
      uses.push({ ...useAt(source, line, accuracy), ...(isSubtype && { overrides: true }) });
    }
    return uses;
  }

  async #overrides({ source, declaration: { owner, start } }: Declared, target: Declared): Promise<boolean> {
    const theirs = target.declaration.owner;
    if (owner === null || !theirs || owner === theirs) return false;
    if (owner) return this.#meanings.areKin(source, owner, target.source, theirs);
    return source.basesAt(start).includes(theirs);
  }
}

function partsOf(written: string): { name: string; owner: string | null } {
  const parts = written
    .replace(/\(.*/s, '')
    .trim()
    .split(/\.|::|->|(?<=\w)#|\\/);
  return { name: parts.at(-1)?.replace(/^[$@]/, '') ?? '', owner: parts.at(-2) ?? null };
}

const definitionOf = (found: Declared, accuracy: Accuracy) => ({ ...found, path: found.source.path, accuracy });

/** A prototype or an abstract method tells less than the code that stands behind it. */
const bodiesFirst = (definitions: Definition[]): Definition[] =>
  sortedBy(definitions, ({ declaration: { kind, headEnd, end } }) => Number(kind === 'function' && end === headEnd));

export function useAt(source: Source, line: number, accuracy: Accuracy): Use {
  const around = source.enclosing(line);
  const within = around ? nameOf(around) : '';
  return { path: source.path, line, text: source.lines[line - 1] ?? '', within, accuracy };
}

const bestFirst = (uses: Use[]): Use[] =>
  sortedBy(uses, ({ path, accuracy }) => 2 * Number(isAside(path)) + Number(accuracy === 'text'));
