// For each declaration that a change edits: where to look next, and the few excerpts that are sure to matter.
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import pLimit from 'p-limit';
import { codeIndex, type Definition, nameOf } from '../../code/index.ts';
import { indexWords } from '../../code/words.ts';
import { groupBy, sortedBy, uniqueBy } from '../../collections.ts';
import type { Change } from '../../git/change.ts';
import { type ChangedFile, linesOf } from '../../git/diff.ts';
import { isNotebook, isProse, isTest } from '../../git/file-kinds.ts';
import { clip } from '../../text/text.ts';
import type { EditedDeclaration, Gathered, Lead, Relation } from '../types.ts';
import { altersCode, type Edit, editsIn, isContractChange, type Side } from './edited.ts';
import { calleeExcerpts, userExcerpts } from './excerpts.ts';
import * as find from './find.ts';
import { keysOn } from './keys.ts';

const FILES_AT_ONCE = 16;
const MAX_FOLLOWED = 100;
const LEAD_LENGTH = 160;
const LISTED: Record<Relation, number> = { user: 6, overrider: 4, callee: 8, key: 5 };
const CHANGED_LISTED = 3;
/**
 * For one changed file: the declarations whose users are sought, the files read for each (three times as many when
 * its contract changes), the names whose definitions are sought, and the assigned fields whose readers are.
 */
const EFFORT = { declarations: 12, files: 8, names: 20, fields: 2 };
/** Past this many changed files, each gets less. */
const LARGE_CHANGE = { from: 60, effort: { declarations: 4, files: 4, names: 6, fields: 0 } };
const URGENCY: Edit['change'][] = ['removed', 'signature', 'body', 'added'];

interface Scope extends find.Search {
  change: Change;
  effort: typeof EFFORT;
  /** Whether the change wrote any of these lines of the merge. */
  isChanged: (path: string, lines: string[]) => boolean;
}

/** `within` picks the files that may be shown. */
export async function gatherLeads(
  change: Change,
  within: (path: string) => boolean,
  signal?: AbortSignal,
): Promise<Gathered> {
  const { repo, merge } = change;
  const code = change.files.filter(({ hunks, path }) => hunks.length > 0 && !isProse(path) && !isNotebook(path));
  // Nothing depends on a test, and what it calls is mostly the rest of the change.
  const files = code.filter(({ path }) => !isTest(path));
  if (files.length === 0) return { snippets: [], skippedFiles: [] };
  const effort = code.length > LARGE_CHANGE.from ? LARGE_CHANGE.effort : EFFORT;
  // By text, since the merge numbers its lines otherwise than the head.
  const added = new Map(code.map((file) => [file.path, new Set(linesOf(file, 'added').map(({ text }) => text))]));
  const isChanged = (path: string, lines: string[]) =>
    lines.some((text) => /\w/.test(text) && added.get(path)?.has(text));
  const scope = { change, effort, isChanged, within, files: effort.files, index: codeIndex(repo, merge.revision) };
  const [found] = await Promise.all([
    pLimit(FILES_AT_ONCE).map(files, async (file) => {
      await yieldToEventLoop();
      signal?.throwIfAborted();
      return gatherFor(file, scope);
    }),
    // Built while the changed files are being parsed.
    indexWords(repo, merge.revision),
  ]);
  return {
    edited: found.flatMap(({ edited }) => edited),
    snippets: found.flatMap(({ snippets }) => snippets),
    skippedFiles: found.flatMap(({ skippedFiles }) => skippedFiles),
  };
}

async function gatherFor(file: ChangedFile, scope: Scope): Promise<Required<Gathered>> {
  const { change, effort, index, isChanged } = scope;
  const [before, after] = await Promise.all([
    codeIndex(change.repo, change.base).source(file.oldPath),
    codeIndex(change.repo, change.head).source(file.path),
  ]);
  const edits = editsIn(file, before, after);
  const altering = edits.filter(altersCode);
  const followed = sortedBy(altering, (edit) => URGENCY.indexOf(edit.change)).slice(0, MAX_FOLLOWED);
  const used = followed.filter(find.hasUsers).slice(0, effort.declarations);
  const keyed = followed.slice(0, effort.declarations);
  const kept = new Set(followed.flatMap((edit) => keysOn(edit.after)));
  const names = find.namesAddedBy(followed).slice(0, effort.names);

  const fields = names
    .filter(({ use, edit }) => use === 'assignment' && edit.change !== 'added')
    .slice(0, effort.fields);
  const newCallees: Definition[] = [];

  async function leadsOf(edit: Edit): Promise<EditedDeclaration> {
    const own = names.filter((name) => name.edit === edit);
    const files = scope.files * (isContractChange(edit) ? 3 : 1);
    const [users, keys, defined] = await Promise.all([
      used.includes(edit) ? find.usersOf(edit, { ...scope, files }) : find.NOTHING,
      keyed.includes(edit) ? find.keyHoldersOf(edit, kept, scope) : find.NOTHING,
      Promise.all(own.map(async (name) => ({ name, definition: await find.definitionOf(name, scope) }))),
    ]);
    const [callees, readers]: [find.Named[], find.Named[]] = [[], []];
    for (const { name, definition } of defined) {
      if (!definition) continue;
      // A plain field or constant says no more than its name, but a property has code.
      const { kind, end, headEnd } = definition.declaration;
      if (kind !== 'value' || end > headEnd) callees.push(find.placeOf(definition));
      if (kind === 'value' && fields.includes(name)) readers.push(...(await find.readersOf(definition, scope)));
      if (name.isNew && name.use === 'call') newCallees[names.indexOf(name)] = definition;
    }
    return withLeads(describe(file, edit), { users, keys, callees, readers }, scope);
  }

  const edited = await Promise.all(edits.map(leadsOf));
  const ofCallees = calleeExcerpts(newCallees.flat(), file.path, isChanged);
  const reason = after.problem ?? before.problem;
  return {
    edited,
    snippets: [...(await userExcerpts(edited, index)), ...ofCallees],
    skippedFiles: reason ? [{ path: file.path, reason }] : [],
  };
}

type Described = Omit<EditedDeclaration, 'leads' | 'leftOut' | 'users'>;

function describe({ path }: ChangedFile, { before, after, change }: Edit): Described {
  const declaration = after.declaration ?? before.declaration;
  const linesOfSide = ({ declaration: known }: Side) => (known ? { start: known.start, end: known.end } : null);
  const kind = declaration?.kind ?? 'file';
  return {
    path,
    name: declaration ? nameOf(declaration) : '',
    kind: kind === 'extension' ? 'type' : kind === 'parameter' ? 'value' : kind,
    change,
    head: linesOfSide(after),
    base: linesOfSide(before),
  };
}

type Places = Record<'users' | 'keys', find.Found> & Record<'callees' | 'readers', find.Named[]>;

async function withLeads(edited: Described, found: Places, { index, isChanged }: Scope): Promise<EditedDeclaration> {
  const { users, keys, callees, readers } = found;
  const leadsAt = (relation: Relation, places: find.Named[]) => {
    const outside = places.filter(({ path, within }) => path !== edited.path || !within || within !== edited.name);
    return Promise.all(
      outside.map(async ({ name, path, line, within, text, accuracy, overrides }): Promise<Lead> => {
        const source = relation === 'user' ? await index.source(path) : null;
        const changed = isChanged(path, source?.lines.slice(line - 1, source.endOfCall(line)) ?? [text]);
        const place = { name, path, line, within, text: clip(text.trim(), LEAD_LENGTH) };
        return { relation: overrides ? 'overrider' : relation, ...place, accuracy, changed };
      }),
    );
  };
  const direct = await leadsAt('user', users.uses);
  const others = await Promise.all([leadsAt('user', readers), leadsAt('callee', callees), leadsAt('key', keys.uses)]);

  const leads: Lead[] = [];
  const leftOut = { user: users.unread, overrider: 0, callee: 0, key: keys.unread };
  for (const [relation, all] of groupBy([...direct, ...others.flat()], (lead) => lead.relation)) {
    const untouched = all.filter(({ changed }) => !changed);
    // One lead is enough to send a reader to a function.
    const distinct = uniqueBy(untouched, ({ name, path, within }) => `${name} ${within} ${path}`);
    const listed = distinct.slice(0, LISTED[relation]);
    const elsewhere = all.filter(({ changed, path }) => changed && path !== edited.path);
    leads.push(...listed, ...elsewhere.slice(0, CHANGED_LISTED));
    leftOut[relation] += untouched.length - listed.length;
  }
  // What is new has no users yet: its leads are those of what it overrides or joins.
  const sure = direct.filter(
    ({ relation, accuracy }) => edited.change !== 'added' && relation === 'user' && accuracy !== 'text',
  );
  const updated = sure.filter(({ changed }) => changed).length;
  return { ...edited, leads, leftOut, users: { updated, untouched: sure.length - updated, unread: users.unread } };
}
