// Scores reviews against their cases. Gathering, place and meaning are kept apart.
import { sortedBy, sumOf } from '../collections.ts';
import { sumMoney } from '../model/prices.ts';
import type { Finding, Report } from '../report/schema.ts';
import { likeness } from '../review/verify/likeness.ts';
import { isSameDefect } from '../review/verify/merge.ts';
import type { Case } from './cases.ts';
import { type Judgments, keyOf } from './sheet.ts';

const NEAR_LINES = 3;
/** As many findings as a reader is sure to take in. */
const FIRST_FEW = 3;

export interface Trial {
  item: Case;
  gathered: boolean | null;
  plannedTokens: number;
  /** One for each repeat. The first is the one that is scored. */
  reports: [Report, ...Report[]];
  seconds: number;
}

const isGating = ({ level }: Finding): boolean => level === 'must_fix' || level === 'question';

function isAt(finding: Finding, at: { path: string; line: number }): boolean {
  const places = [finding, ...finding.alsoAt, ...finding.evidence];
  return places.some(({ path, line }) => path === at.path && Math.abs(line - at.line) <= NEAR_LINES);
}

/** Another run may report a defect at its cause, at its effect or a line beside either. */
const isRepeated = (finding: Finding, earlier: Finding): boolean =>
  isSameDefect(finding, earlier) || (likeness(finding, earlier) >= 2 && isAt(finding, earlier));

/** How many `must_fix` findings are in some runs and not in all; null when that cannot be measured. */
function symmetricDifference(reports: Report[]): number | null {
  const seen: { finding: Finding; runs: Set<Report> }[] = [];
  for (const report of reports) {
    for (const finding of report.findings.filter(({ level }) => level === 'must_fix')) {
      const matches = seen.filter((each) => !each.runs.has(report) && isRepeated(finding, each.finding));
      const [match] = sortedBy(matches, (each) => -likeness(finding, each.finding));
      if (match) match.runs.add(report);
      else seen.push({ finding, runs: new Set([report]) });
    }
  }
  const areComparable = reports.length > 1 && new Set(reports.map(({ coverage }) => coverage.status)).size === 1;
  return areComparable && seen.length > 0 ? seen.filter(({ runs }) => runs.size < reports.length).length : null;
}

export function scoreCase({ item, gathered, plannedTokens, reports, seconds }: Trial, judgments: Judgments) {
  const [{ findings, verdict, coverage, setAside, model }] = reports;
  const judged = findings.map((finding) => judgments.get(keyOf(item, finding)) ?? null);
  const count = (judgment: (typeof judged)[number]) => judged.filter((other) => other === judgment).length;
  const { at, kind } = item;
  const meaning = count('same') > 0 ? 'same' : count(null) > 0 ? 'unjudged' : 'missed';
  const promptTokens = model?.promptTokens ?? plannedTokens;
  const cachedTokens = model?.cachedTokens ?? 0;
  return {
    id: item.id,
    kind,
    verdict,
    coverage: coverage.status,
    gathered,
    placeHit: at ? findings.some((finding) => isAt(finding, at)) : null,
    meaning: kind === 'clean' ? null : meaning,
    prominent:
      kind === 'clean'
        ? null
        : findings.some((finding, index) => judged[index] === 'same' && (isGating(finding) || index < FIRST_FEW)),
    findings: findings.length,
    gating: findings.filter(isGating).length,
    other: count('other'),
    wrong: count('wrong'),
    unjudged: count(null),
    setAside: setAside.length,
    symmetricDifference: symmetricDifference(reports),
    requests: model?.requests ?? 0,
    promptTokens,
    freshTokens: promptTokens - cachedTokens,
    cachedTokens,
    completionTokens: model?.completionTokens ?? 0,
    cost: model?.cost ?? null,
    seconds,
  };
}

export type Score = ReturnType<typeof scoreCase>;

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

export function summarise(scores: Score[]) {
  const share = (values: (boolean | null)[]) => ({
    yes: values.filter((value) => value === true).length,
    of: values.filter((value) => value !== null).length,
  });
  const mean = (valueOf: (score: Score) => number) => sumOf(scores, valueOf) / Math.max(1, scores.length);
  const clean = scores.filter(({ kind }) => kind === 'clean');
  const repeated = scores.flatMap((score) => score.symmetricDifference ?? []);
  return {
    cases: scores.length,
    complete: share(scores.map(({ coverage }) => coverage === 'complete')),
    gathered: share(scores.map(({ gathered }) => gathered)),
    placeHit: share(scores.map(({ placeHit }) => placeHit)),
    sameDefect: share(scores.map(({ meaning }) => (meaning === null ? null : meaning === 'same'))),
    prominent: share(scores.map(({ prominent }) => prominent)),
    unjudgedCases: scores.filter(({ meaning }) => meaning === 'unjudged').length,
    otherFindings: sumOf(scores, ({ other }) => other),
    wrongFindings: sumOf(scores, ({ wrong }) => wrong),
    meanWrongFindings: mean(({ wrong }) => wrong),
    unjudgedFindings: sumOf(scores, ({ unjudged }) => unjudged),
    setAside: sumOf(scores, ({ setAside }) => setAside),
    cleanOnHold: share(clean.map(({ verdict }) => verdict === 'hold')),
    cleanWithNothingGating: share(clean.map(({ gating }) => gating === 0)),
    findingsOnClean: sumOf(clean, ({ findings }) => findings),
    symmetricDifference:
      repeated.length > 0 ? { findings: sumOf(repeated, (size) => size), cases: repeated.length } : null,
    sameMustFix: share(repeated.map((size) => size === 0)),
    medianPromptTokens: median(scores.map(({ promptTokens }) => promptTokens)),
    totalTokens: sumOf(scores, ({ promptTokens, completionTokens }) => promptTokens + completionTokens),
    meanFreshTokens: Math.round(mean(({ freshTokens }) => freshTokens)),
    meanCachedTokens: Math.round(mean(({ cachedTokens }) => cachedTokens)),
    meanOutputTokens: Math.round(mean(({ completionTokens }) => completionTokens)),
    cost: sumMoney(scores.map(({ cost }) => cost)),
    medianSeconds: median(scores.map(({ seconds }) => seconds)),
  };
}
