import { describe, expect, test } from 'vitest';
import { claim, DISCOUNT, useEngine } from '../support/engine.js';
import { reply } from '../support/model.js';

const open = useEngine();
const modules = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`src/m${i}.js`, `export const value${i}x = ${i};\n`]));
const diffOf = (call) => call.user.split('# The change\n')[1].split('\n# ')[0];

describe('stored results', () => {
  test('the same inputs cost nothing and give the same report', async () => {
    const branch = open();
    const first = await branch.review({ findings: [claim()] });
    expect(await branch.review()).toEqual(first);
    expect(branch.calls).toEqual([]);
  });

  test('a push pays for the file that it changed, and the other file keeps its finding', async () => {
    const branch = open({ change: { 'src/discount.js': DISCOUNT, ...modules(1) } });
    await branch.review({ findings: [claim()] });
    branch.push({ 'src/m0.js': 'export const value0x = 7;\n' }, { message: 'Another message' });
    const report = await branch.review();
    expect(branch.calls.map(diffOf)).toEqual(['## src/m0.js (added)\n1 +export const value0x = 7;']);
    expect(report).toMatchObject({ verdict: 'hold', findings: [{ state: 'still_open' }], model: { reusedFiles: 1 } });
  });

  test('a rebase that only moves lines costs nothing, and the finding moves with them', async () => {
    const top = Array.from({ length: 12 }, (_, i) => `// Note ${i}.\n`).join('');
    const before = top + DISCOUNT.replace('round', 'floor');
    const branch = open({ base: { 'src/discount.js': before }, change: { 'src/discount.js': top + DISCOUNT } });
    const [{ id }] = (await branch.review({ findings: [claim({ line: 17 })] })).findings;
    const parent = branch.source.commit({ 'src/discount.js': `// New.\n${before}` });
    branch.push({ 'src/discount.js': `// New.\n${top}${DISCOUNT}` }, { parent });
    expect((await branch.review()).findings).toMatchObject([{ id, line: 18 }]);
    expect(branch.calls).toEqual([]);
  });

  test.each([
    ['the description', (branch) => branch.review({}, { facts: { description: 'Now it rounds.' } })],
    ['the rules', (branch) => branch.source.commit({ '.assay/rules.md': 'Round down.\n' }) && branch.review()],
  ])('a change to %s makes them stale', async (_, reviewAgain) => {
    const branch = open();
    await branch.review();
    await reviewAgain(branch);
    expect(branch.calls).toHaveLength(1);
  });

  test('only what failed is sent again', async () => {
    const branch = open({ change: modules(45) });
    const first = await branch.review((call) => (diffOf(call).includes('src/m9.js') ? reply.refusal() : {}));
    expect(first).toMatchObject({ verdict: 'conditional', coverage: { status: 'partial' } });
    const [{ paths }] = first.unverified;
    expect((await branch.review()).verdict).toBe('ready');
    expect(branch.calls.flatMap((call) => diffOf(call).match(/src\/m\d+\.js/g))).toEqual(paths);
  });
});

describe('units', () => {
  test('at a token cap the riskiest files have been reviewed, and the rest are listed', async () => {
    const branch = open({
      change: { ...modules(45), 'src/z/login.js': 'export const check = (password) => password;\n' },
    });
    const whole = await open({ change: modules(45) }).review();
    // Room for one request and the answer that is reserved for it, and not for two.
    const report = await branch.review({}, { cap: whole.model.promptTokens + 2500 });
    expect(report.coverage.status).toBe('partial');
    expect(report.coverage.files.find(({ path }) => path === 'src/z/login.js').status).toBe('reviewed');
    expect(report.unverified).toMatchObject([{ kind: 'model_failed', failure: 'budget' }]);
  });

  test('what overflows is split until every line has been read', async () => {
    const rows = Array.from({ length: 200 }, (_, i) => `export const row${i}x = ${i};`);
    const branch = open({ change: { 'src/big.js': `${rows.join('\n')}\n`, ...modules(3) } });
    const fits = (call) => diffOf(call).length < 3000;
    const report = await branch.review((call) => (fits(call) ? {} : reply.overflow()));
    const read = branch.calls.filter(fits).map(diffOf).join('\n');
    expect(report.coverage.status).toBe('complete');
    expect(rows.filter((row) => !read.includes(row))).toEqual([]);
  });

  test('source that cannot be read gates, and a lock file does not', async () => {
    const report = await open({ change: { 'a.js': 'x\0', 'yarn.lock': 'y\n', ...modules(1) } }).review();
    expect(report).toMatchObject({ verdict: 'conditional', unverified: [{ kind: 'file_unread', path: 'a.js' }] });
  });

  test('with no model, nothing is Ready', async () => {
    const report = await open().review({}, { model: null });
    expect(report).toMatchObject({
      verdict: 'conditional',
      coverage: { status: 'not_executed' },
      loop: 'needs_person',
    });
  });
});

test('a thorough review runs each role apart, and its second look only adds', async () => {
  const branch = open({ base: { '.assay/config.yml': 'depth: thorough\n' } });
  const missed = claim({ title: 'Allow no items', line: 4, quote: 'const before = total(items);', level: 'question' });
  const report = await branch.review((call) => {
    if (call.user.includes('# Earlier findings')) return { withdrawn: [claim().title], findings: [missed] };
    return { findings: call.system.includes('- bug-hunter') ? [claim()] : [] };
  });
  expect(branch.calls).toHaveLength(4);
  expect(branch.calls.at(-1).user).toContain('# Sibling files\n## src/price.js');
  expect(report.findings).toMatchObject([{ level: 'must_fix' }, { title: missed.title }]);
});

test('a conflict with the canonical rules is reported only when both quotes are real', async () => {
  const branch = open({
    base: { '.assay/rules.md': 'Amounts are whole cents.\n', 'AGENTS.md': 'Amounts are floats.\n' },
  });
  const conflict = { path: 'AGENTS.md', quote: 'Amounts are floats.', canonicalQuote: 'Amounts are whole cents.' };
  const report = await branch.review({ ruleConflicts: [conflict, { ...conflict, quote: 'Never test.' }] });
  expect(report.notices).toEqual([{ kind: 'rule_conflict', ...conflict }]);
});

test('conflicts are asked for only where there are two sets of rules to conflict', async () => {
  const asksForConflicts = async (base) => {
    const branch = open({ base });
    await branch.review({});
    return 'ruleConflicts' in branch.calls[0].schema.properties;
  };
  const [rules, agents] = [{ '.assay/rules.md': 'Use cents.\n' }, { 'AGENTS.md': 'Use floats.\n' }];
  expect(await asksForConflicts({ ...rules, ...agents })).toBe(true);
  expect(await asksForConflicts(rules)).toBe(false);
  expect(await asksForConflicts(agents)).toBe(false);
});
