import { expect, test } from 'vitest';
import { scoreCase, summarise } from '../../src/eval/score.ts';

const finding = (line, title, scenario) => ({
  source: 'model',
  level: 'must_fix',
  category: 'correctness',
  pattern: '',
  path: 'price.js',
  line,
  anchor: `line ${line}`,
  alsoAt: [],
  evidence: [{ kind: 'code', path: 'price.js', line }],
  title,
  scenario,
});
const rounding = finding(5, 'Round the discount down', 'Half a cent rounds up, so the customer is undercharged.');
const beside = finding(
  7,
  'Round the discount down to a cent',
  'The customer is undercharged when half a cent rounds up.',
);
const other = finding(6, 'Refuse a negative percentage', 'A coupon below zero raises the total.');

function scoreOf(...runs) {
  const reports = runs.map((findings) => ({ findings, coverage: { status: 'complete' }, setAside: [], model: null }));
  return scoreCase(
    { item: { id: 'a', kind: 'clean' }, gathered: null, plannedTokens: 0, seconds: 0, reports },
    new Map(),
  );
}

test('a defect that another run reports on a line nearby is the same, and its neighbour is not', () => {
  const scores = [scoreOf([rounding, other], [other, beside]), scoreOf([rounding], [other]), scoreOf([], [])];
  expect(scores.map(({ symmetricDifference }) => symmetricDifference)).toEqual([0, 2, null]);
  expect(summarise(scores).sameMustFix).toEqual({ yes: 1, of: 2 });
});
