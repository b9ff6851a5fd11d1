// Answers a lookup from git objects.
import { type CodeIndex, codeIndex, type Declaration, nameOf as declaredName } from '../../code/index.ts';
import { PatternError, searchPattern } from '../../code/words.ts';
import { compareText } from '../../collections.ts';
import { shortMessage } from '../../context/history/messages.ts';
import type { ChangedFile } from '../../git/diff.ts';
import { isProse, isTest } from '../../git/file-kinds.ts';
import { GitError } from '../../git/run.ts';
import type { LookupKind } from '../../report/schema.ts';
import { shortSha, squeeze } from '../../text/text.ts';
import { nameOf, quoted } from '../judge/sections.ts';
import { isOffLimits, type Material } from '../material.ts';
import type { Sources } from '../verify/sources.ts';
import { type Excerpt, type Found, type Lookup, MAX_FIELD } from './lookup.ts';

export interface Reader {
  material: Material;
  sources: Sources;
}

interface Range {
  start: number;
  end: number;
}

const MAX_RANGE = 200;
const WHOLE_FUNCTION = 130;
const DEFINITIONS_SHOWN = 2;
/** What is shown of a longer function, and on either side of a line that is in none. */
const WINDOW = 80;
const RADIUS = 20;
/** A comment or an annotation. */
const PREAMBLE = /^\s*(?:\/[/*]|\*|#(?!include|define|if|endif)|@|--)/;
const MAX_PREAMBLE = 12;
const MENTIONS_SHOWN = 6;
const MAX_ENTRIES = 80;
const MAX_COMMITS = 3;
const HISTORY_TIMEOUT_MS = 10_000;
const NO_FILE: Found = { note: 'There is no such readable file.' };

const isOpenTo =
  ({ material }: Reader) =>
  (path: string): boolean =>
    !isOffLimits(material.rules, path);

async function linesAt(reader: Reader, revision: string, path: string): Promise<string[] | undefined> {
  return isOpenTo(reader)(path) ? (await reader.sources.open(revision, path))?.lines : undefined;
}

/** The file at `path`, or all those in that folder. */
async function filesUnder(reader: Reader, path: string): Promise<string[]> {
  const { repo, merge } = reader.material.change;
  const all = [...(await repo.tree(merge.revision)).keys()];
  return all.filter((other) => !path || other === path || other.startsWith(`${path}/`)).filter(isOpenTo(reader));
}

/** Where lines of the head were at the base. Removed lines count with the line that follows them. */
function rangeAtBase(file: ChangedFile | undefined, { start, end }: Range): Range {
  const lines = file?.hunks.flatMap((hunk) => hunk.lines) ?? [];
  const oldNumber = (line: number, pick: 'find' | 'findLast') => {
    const exact = lines[pick](({ newLine }) => newLine === line);
    const before = lines.findLast(({ newLine }) => newLine < line);
    return exact?.oldLine ?? line + (before ? before.oldLine - before.newLine : 0);
  };
  return { start: oldNumber(start, 'find'), end: oldNumber(end, 'findLast') };
}

const rangeOf = ({ line, endLine }: Lookup): Range => ({ start: line ?? 1, end: Math.max(line ?? 1, endLine ?? 1) });

/** The whole of a declaration, with the comment above it. Of a very long one, the lines around `line`. */
function declarationExcerpt(path: string, lines: string[], declaration: Declaration, line: number): Excerpt {
  const { start: first, end: last } = declaration;
  const isWhole = last - first < WHOLE_FUNCTION;
  let start = isWhole ? first : Math.max(first, line - WINDOW / 2);
  const end = isWhole ? last : Math.min(last, start + WINDOW - 1);
  if (start === first) while (first - start < MAX_PREAMBLE && PREAMBLE.test(lines[start - 2] ?? '')) start--;
  const title = `${isWhole ? '' : 'part of '}${squeeze(declaredName(declaration)) || 'a function'}`;
  return { path, title, extent: `${first}-${last}`, start, lines: lines.slice(start - 1, end) };
}

function rangeExcerpt(path: string, lines: string[], { start, end }: Range): Excerpt {
  const last = Math.min(end, lines.length);
  const isWhole = last - start < MAX_RANGE;
  const shown = lines.slice(start - 1, isWhole ? last : start - 1 + MAX_RANGE);
  return {
    path,
    title: isWhole ? '' : `the first ${MAX_RANGE} lines of the range`,
    extent: isWhole ? '' : `${start}-${last}`,
    start,
    lines: shown,
  };
}

async function read(reader: Reader, lookup: Lookup): Promise<Found> {
  const { repo, base, merge } = reader.material.change;
  const atBase = lookup.kind === 'read_base';
  const revision = atBase ? base : merge.revision;
  const file = reader.sources.changed(lookup.path);
  const path = (atBase && file?.oldPath) || lookup.path;
  const lines = await linesAt(reader, revision, path);
  if (!lines) return NO_FILE;
  const asked = atBase ? rangeAtBase(file, rangeOf(lookup)) : rangeOf(lookup);
  if (asked.start > lines.length) return { note: `The file has ${lines.length} lines.` };

  const excerpt = await excerptFor(lookup, codeIndex(repo, revision), path, lines, asked);
  return { excerpts: [atBase ? { ...excerpt, extent: '', start: null } : excerpt] };
}

/** A range, the function around a line, a function by its name, or else the whole file. */
async function excerptFor(
  { name, line, endLine }: Lookup,
  index: CodeIndex,
  path: string,
  lines: string[],
  asked: Range,
): Promise<Excerpt> {
  if (endLine) return rangeExcerpt(path, lines, asked);
  if (line) {
    const around = await index.enclosing(path, asked.start);
    if (around?.kind === 'function') return declarationExcerpt(path, lines, around, asked.start);
    return rangeExcerpt(path, lines, { start: Math.max(1, asked.start - RADIUS), end: asked.start + RADIUS });
  }
  const named =
    name && (await index.declarationsIn(path)).find((each) => [each.name, declaredName(each)].includes(name));
  return named
    ? declarationExcerpt(path, lines, named, named.start)
    : rangeExcerpt(path, lines, { start: 1, end: lines.length });
}

const scopeOf = (reader: Reader, { path }: Lookup) => ({ from: path || undefined, within: isOpenTo(reader) });

async function uses(reader: Reader, lookup: Lookup): Promise<Found> {
  const { repo, merge } = reader.material.change;
  const found = await codeIndex(repo, merge.revision).usesOf(lookup.name, scopeOf(reader, lookup));
  return {
    hits: found.uses,
    note: found.unread > 0 ? `${found.unread} more files hold the word; narrow it with search.` : '',
  };
}

/** The likeliest definitions with their code, and the others by place. */
async function definition(reader: Reader, lookup: Lookup): Promise<Found> {
  const { repo, merge } = reader.material.change;
  const all = await codeIndex(repo, merge.revision).definitionsOf(lookup.name, scopeOf(reader, lookup));
  if (all.length === 0) {
    const { hits = [] } = await uses(reader, lookup);
    return { hits: hits.slice(0, MENTIONS_SHOWN), note: 'No declaration was recognised here. The first mentions:' };
  }
  const inFile = all.filter(({ path }) => path === lookup.path);
  const best = (inFile.length > 0 ? inFile : all).slice(0, DEFINITIONS_SHOWN);
  const excerpts = best.map(async ({ path, declaration }) =>
    declarationExcerpt(path, (await linesAt(reader, merge.revision, path)) ?? [], declaration, declaration.start),
  );
  const hits = all
    .filter((each) => !best.includes(each))
    .map(({ path, declaration }) => ({ path, line: declaration.start, text: declaredName(declaration) }));
  return { excerpts: await Promise.all(excerpts), ...(hits.length > 0 && { hits }) };
}

/** Code comes before tests, and tests before prose. */
async function search(reader: Reader, { name, path: under }: Lookup): Promise<Found> {
  const { repo, merge } = reader.material.change;
  if (!name) return { note: 'Give the pattern in name.' };
  // It may have been cut, and the rest would then seem to match nothing.
  if (name.length >= MAX_FIELD)
    return { note: `A pattern must be under ${MAX_FIELD} characters; search for its parts.` };
  if (under && (await filesUnder(reader, under)).length === 0) return { note: 'There is no such file or folder.' };
  const hits = await searchPattern(repo, merge.revision, name, under);
  const rank = (path: string) => (isProse(path) ? 2 : Number(isTest(path)));
  return { hits: hits.filter(({ path }) => isOpenTo(reader)(path)).sort((a, b) => rank(a.path) - rank(b.path)) };
}

async function list(reader: Reader, { path }: Lookup): Promise<Found> {
  const inside = (await filesUnder(reader, path)).filter((other) => other !== path);
  const names = inside.map((other) => other.slice(path ? path.length + 1 : 0).replace(/\/.*/s, '/'));
  const entries = [...new Set(names)].sort(compareText).map(nameOf);
  const more = entries.length > MAX_ENTRIES ? `, and ${entries.length - MAX_ENTRIES} more` : '';
  return {
    note: entries.length > 0 ? quoted(entries.slice(0, MAX_ENTRIES).join(', ') + more) : 'There is no such folder.',
  };
}

/** From the base, since the change's own commits are in the prompt, and their ids differ after a rebase. */
async function history(reader: Reader, lookup: Lookup): Promise<Found> {
  const { repo, base } = reader.material.change;
  const file = reader.sources.changed(lookup.path);
  const path = file?.oldPath ?? lookup.path;
  const lines = await linesAt(reader, base, path);
  if (!lines) return { note: 'There was no such readable file before this change.' };
  const { start, end } = lookup.line ? rangeAtBase(file, rangeOf(lookup)) : { start: 1, end: lines.length };
  const range = [start, end].map((line) => Math.min(line, lines.length)).join(',');
  const commits = await repo.log([`-${MAX_COMMITS}`, '--no-patch', `-L${range}:${path}`, base], {
    timeoutMs: HISTORY_TIMEOUT_MS,
  });
  const entries = commits.map((commit) => {
    const { subject, body } = shortMessage(commit, lines.slice(start - 1, end));
    return `Commit ${shortSha(commit.sha)}\n${quoted(`${subject}\n${body}`)}`;
  });
  return { note: entries.join('\n') };
}

const FINDERS: Record<LookupKind, (reader: Reader, lookup: Lookup) => Promise<Found>> = {
  definition,
  uses,
  read,
  read_base: read,
  search,
  list,
  history,
};

/** A lookup that cannot be answered says so to the model, which may ask in another way. */
export async function find(reader: Reader, lookup: Lookup): Promise<Found> {
  try {
    return await FINDERS[lookup.kind](reader, lookup);
  } catch (error) {
    if (error instanceof PatternError) return { note: `That could not be searched for. ${squeeze(error.message)}` };
    if (error instanceof GitError) return { note: 'Git could not answer this.' };
    throw error;
  }
}
