import { formatMoney } from '../model/prices.ts';
import type { Score, summarise } from './score.ts';

const NOT_MEASURED = 'not measured';

export function table(rows: (string | number)[][]): string {
  const cells = rows.map((row) => row.map(String));
  const widthOf = (column: number) => Math.max(...cells.map((row) => row[column]?.length ?? 0));
  return cells
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widthOf(column)))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

export function formatScores(scores: Score[], summary: ReturnType<typeof summarise>): string {
  const yesNo = (value: boolean | null) => (value === null ? '-' : value ? 'yes' : 'no');
  const share = ({ yes, of }: { yes: number; of: number }) => (of > 0 ? `${yes} of ${of}` : NOT_MEASURED);
  const unstable = summary.symmetricDifference;
  const totals = [
    ['Same defect', `${share(summary.sameDefect)}; ${summary.unjudgedCases} unjudged`],
    ['Gating or in the first three', share(summary.prominent)],
    ['Place hit', share(summary.placeHit)],
    ['Evidence gathered', share(summary.gathered)],
    ['Coverage complete', share(summary.complete)],
    [
      'Other findings',
      `${summary.otherFindings} real, ${summary.wrongFindings} wrong, ${summary.unjudgedFindings} unjudged`,
    ],
    ['Wrong findings a review', summary.meanWrongFindings.toFixed(2)],
    ['Set aside', summary.setAside],
    ['Clean, on Hold', share(summary.cleanOnHold)],
    ['Clean, nothing gates', share(summary.cleanWithNothingGating)],
    ['Findings on clean changes', summary.findingsOnClean],
    ['The same must_fix in every run', share(summary.sameMustFix)],
    ['must_fix not in every run', unstable ? `${unstable.findings} over ${unstable.cases} cases` : NOT_MEASURED],
    ['Tokens', `${summary.totalTokens} in all; median prompt ${summary.medianPromptTokens}`],
    [
      'Mean tokens a review',
      `${summary.meanFreshTokens} fresh, ${summary.meanCachedTokens} cached or repeated, ${summary.meanOutputTokens} output`,
    ],
    ...(summary.cost ? [['Cost', formatMoney(summary.cost)]] : []),
    ['Median seconds', summary.medianSeconds],
  ];
  const rows = scores.map((score) => [
    score.id,
    score.kind,
    score.verdict,
    score.coverage,
    yesNo(score.gathered),
    yesNo(score.placeHit),
    score.meaning ?? '-',
    score.findings,
    score.symmetricDifference ?? '-',
    score.freshTokens,
    score.cachedTokens,
    score.seconds,
    score.cost ? formatMoney(score.cost) : '',
  ]);
  const heading = [
    'case',
    'kind',
    'verdict',
    'coverage',
    'gathered',
    'place',
    'meaning',
    'findings',
    'unstable',
    'fresh',
    'cached',
    'seconds',
    summary.cost ? 'cost' : '',
  ];
  return `${table(totals)}\n\n${table([heading, ...rows])}`;
}
