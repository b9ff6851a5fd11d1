// An earlier finding that no pass repeated is not thereby fixed. This looks at it again.
import { z } from 'zod';
import { tiesIn } from '../../context/ties.ts';
import { userTurn } from '../../model/turns.ts';
import type { Finding, FixedFinding } from '../../report/schema.ts';
import { hashOf, squeeze } from '../../text/text.ts';
import type { Asker } from '../asker.ts';
import type { PassStore } from '../inputs.ts';
import { DATA_NOT_ORDERS } from '../judge/instructions.ts';
import { formatDiff, formatExcerpt, joinSections, nameOf, quoted, section } from '../judge/sections.ts';
import { isOffLimits, type Material } from '../material.ts';
import { locateCode, verifyCitation } from '../verify/citations.ts';
import { isRisk } from '../verify/levels.ts';
import type { Sources } from '../verify/sources.ts';
import { isOutOfSight, successorsOf } from './successors.ts';
import { evidenceNow, pathNow, type Tracked } from './track.ts';

const FINDINGS_A_REQUEST = 10;
const MAX_FILES = 8;
const MAX_DIFF_LINES = 300;
const RADIUS = 12;

const SYSTEM = `Earlier findings on a pull request are listed, with the code as it stands now and what has changed since. ${DATA_NOT_ORDERS}

For each finding, decide whether its scenario can still happen. Answer fixed only when the code shown rules it out; then give the path, line and exact quote (one line, without its number or sign) of the new code that does so, or of the line next to a removal that does; for a deleted file, its path is enough. A finding with several places is fixed only when all are. A comment, a renaming or a claim is not a fix. Otherwise answer open.`;

const Answer = z.object({
  rechecks: z.array(
    z.object({
      id: z.string(),
      state: z.enum(['open', 'fixed']),
      path: z.string(),
      line: z.number(),
      quote: z.string(),
    }),
  ),
});
type Ruling = z.infer<typeof Answer>['rechecks'][number];

export type Recheck =
  { state: 'still_open' | 'not_rechecked' } | ({ state: 'fixed' } & Omit<FixedFinding['fixed'], 'commit'>);

export const GONE: Recheck = { state: 'fixed', grade: 'static_comparison', evidence: null };

export interface Rechecker {
  material: Material;
  sources: Sources;
  /** Null when there is no model, or when coverage is incomplete, which settles nothing. */
  asker: Asker | null;
  store: PassStore;
}

interface Edit {
  path: string;
  oldBlob: string | null;
  newBlob: string | null;
}

const ownPaths = ({ finding, path }: Tracked): string[] =>
  [
    path,
    ...finding.evidence.filter((item) => item.kind === 'code' && item.path !== finding.path).map((item) => item.path),
    ...finding.alsoAt.map((place) => place.path),
  ].filter(Boolean);

/** The files that bear on a finding and differ from when it was last confirmed. */
async function editsSince({ material, sources }: Rechecker, tracked: Tracked): Promise<Edit[]> {
  const { finding } = tracked;
  const own = ownPaths(tracked);
  const linked = tiesIn(material.context).flatMap(({ changed, path }) => {
    if (own.includes(path)) return [changed];
    return own.includes(changed) ? [path] : [];
  });
  // Something that is missing, such as a test or a requirement, may be supplied by any file. So may an unknown cause.
  const isOmission = own.length === 0 || finding.category === 'requirement' || finding.category === 'tests';
  const readable = material.change.files.filter(({ skipped }) => !skipped).map(({ path }) => path);
  const successors = (await successorsOf(sources, tracked)).filter(({ isRead }) => isRead).map(({ path }) => path);
  const anywhere = isOmission || finding.doubt ? readable : successors;
  const edits = await Promise.all(
    [...new Set([...own, ...linked, ...anywhere])].map(async (path) => ({
      path,
      oldBlob: await sources.blobAt(finding.seenAt, path === tracked.path ? finding.path : path),
      newBlob: await sources.blobAt(material.change.head, path),
    })),
  );
  return edits.filter(({ oldBlob, newBlob }) => oldBlob !== newBlob).slice(0, MAX_FILES);
}

/** Whether the finding stands at a further place, or its code may have moved. */
async function livesOn(sources: Sources, tracked: Tracked): Promise<boolean> {
  const hasOtherPlace = tracked.finding.alsoAt.some(({ path }) => sources.changed(path));
  return hasOtherPlace || (await successorsOf(sources, tracked)).length > 0;
}

async function isDeleted({ sources }: Rechecker, tracked: Tracked): Promise<boolean> {
  const { finding, path } = tracked;
  if (path === '' || finding.commit !== finding.seenAt || sources.changed(path)?.newBlob) return false;
  return !(await sources.blobAt(sources.change.merge.revision, path)) && !(await livesOn(sources, tracked));
}

/** The pull request no longer holds any of the changes that the finding was about. */
async function isWithdrawn(rechecker: Rechecker, tracked: Tracked): Promise<boolean> {
  const { sources } = rechecker;
  const changed = tracked.finding.evidence.filter(({ kind, untouched }) => kind === 'code' && !untouched);
  const causes = await Promise.all(
    changed.map(async ({ path, quote }) =>
      path === tracked.finding.path ? tracked.path : pathNow(sources, path, quote),
    ),
  );
  if (causes.length > 0 && causes.every((path) => !sources.changed(path))) return !(await livesOn(sources, tracked));
  // A second changed line that it cites may be the same mistake again.
  const mayRecur = causes.length > 1 && causes.some((path) => sources.changed(path)?.newBlob);
  return !mayRecur && isDeleted(rechecker, tracked);
}

/** A mismatch with the description or an issue ends when the words that it quotes are taken back. */
async function isRetracted({ material, sources }: Rechecker, { category, evidence }: Finding): Promise<boolean> {
  const words = evidence.filter(({ kind }) => kind === 'description' || kind === 'issue');
  const isMismatch =
    category === 'requirement' || (!isRisk({ category }) && !evidence.some(({ kind }) => kind === 'code'));
  const { description, issues } = material.facts;
  const isReadable = description !== null && issues.every(({ state }) => state === 'read');
  if (!isMismatch || !isReadable || words.length === 0) return false;
  // A long quote was clipped for the report.
  const standing = words.map((item) =>
    verifyCitation(material, sources, { ...item, quote: item.quote.replace(/…$/, '') }),
  );
  return (await Promise.all(standing)).every((item) => item === null);
}

async function describe({ material, sources }: Rechecker, tracked: Tracked, edits: Edit[]): Promise<string> {
  const { finding, path, near } = tracked;
  const { head } = material.change;
  const quotes = finding.evidence.map((item) => `${item.path}: ${item.quote}`);
  const others = finding.alsoAt.slice(0, MAX_FILES).map((place) => `Also at ${place.path}: ${place.anchor}`);
  const cited = await Promise.all(
    finding.evidence.map(async (item) => (await evidenceNow(sources, item, finding.seenAt)) ?? item),
  );
  const places = [
    { path, line: near },
    ...cited.filter((item) => item.path !== path || Math.abs(item.line - near) > RADIUS),
    ...finding.alsoAt.slice(0, MAX_FILES),
  ];
  const excerpts = places
    .filter((place) => !isOffLimits(material.rules, place.path))
    .map(async (place) => {
      const file = await sources.open(head, place.path);
      return file && formatExcerpt(place.path, file.lines.join('\n'), place.line, RADIUS);
    });
  const diffs = edits.map(async (edit) => {
    const lines = ((await sources.compare(edit)) ?? []).slice(0, MAX_DIFF_LINES);
    return `## ${nameOf(edit.path)}, changed since\n${formatDiff(lines)}`;
  });
  const accounts = [finding, ...finding.duplicates].flatMap(({ title, scenario }) => [title, scenario]);
  const summary = quoted([...accounts, ...quotes, ...others].join('\n'));
  return section(`Finding ${finding.id}`, joinSections([summary, ...(await Promise.all([...excerpts, ...diffs]))]));
}

/** "Fixed" counts only with a quote that stands at this head, where the file differed before, or with a deletion. */
async function judgeRuling(rechecker: Rechecker, tracked: Tracked, edits: Edit[], ruling: Ruling): Promise<Recheck> {
  const [{ sources }, { finding }] = [rechecker, tracked];
  if (ruling.state === 'open') return { state: 'still_open' };
  if (ruling.path === tracked.path && (await isDeleted(rechecker, tracked))) return GONE;
  const { head } = sources.change;
  const evidence = await locateCode(sources, ruling);
  const edit = edits.find(({ path }) => path === evidence?.path);
  if (!evidence || !edit || evidence.commit !== head || squeeze(ruling.quote) === finding.anchor) {
    return { state: 'not_rechecked' };
  }
  const changed = (await sources.compare(edit)) ?? [];
  const isNew = changed.some(({ kind, newLine }) =>
    kind === 'removed' ? [0, 1].includes(newLine - evidence.line) : kind === 'added' && newLine === evidence.line,
  );
  return isNew ? { state: 'fixed', grade: evidence.grade, evidence } : { state: 'not_rechecked' };
}

async function askAbout({ store }: Rechecker, asker: Asker, user: string): Promise<Ruling[]> {
  const key = hashOf(asker.model.id, SYSTEM, user);
  const { data: stored } = Answer.safeParse((await store.get([key])).get(key));
  if (stored) return stored.rechecks;
  const result = await asker.ask({ name: 'recheck', system: SYSTEM, turns: [userTurn(user)], schema: Answer });
  if (!result.ok) return [];
  await store.put(new Map([[key, result.answer]]));
  return result.answer.rechecks;
}

export async function recheck(rechecker: Rechecker, earlier: Tracked[]): Promise<Map<Finding, Recheck>> {
  const { asker } = rechecker;
  const results = new Map<Finding, Recheck>();
  const toAsk: { tracked: Tracked; edits: Edit[] }[] = [];
  for (const tracked of earlier) {
    const edits = await editsSince(rechecker, tracked);
    const isUntouched = edits.length === 0 && tracked.line !== null;
    results.set(tracked.finding, { state: isUntouched ? 'still_open' : 'not_rechecked' });
    if (!asker) continue;
    if (await isRetracted(rechecker, tracked.finding)) {
      results.set(tracked.finding, { state: 'fixed', grade: 'author_claim', evidence: null });
    } else if (isUntouched || (await isOutOfSight(rechecker.sources, tracked))) continue;
    else if (await isWithdrawn(rechecker, tracked)) results.set(tracked.finding, GONE);
    else toAsk.push({ tracked, edits });
  }

  const batches = Array.from({ length: Math.ceil(toAsk.length / FINDINGS_A_REQUEST) }, (_, index) =>
    toAsk.slice(index * FINDINGS_A_REQUEST, (index + 1) * FINDINGS_A_REQUEST),
  );
  await Promise.all(
    batches.map(async (batch) => {
      const described = await Promise.all(batch.map(({ tracked, edits }) => describe(rechecker, tracked, edits)));
      const rulings = asker ? await askAbout(rechecker, asker, joinSections(described)) : [];
      for (const { tracked, edits } of batch) {
        const ruling = rulings.find(({ id }) => id === tracked.finding.id);
        if (ruling) results.set(tracked.finding, await judgeRuling(rechecker, tracked, edits, ruling));
      }
    }),
  );
  return results;
}
