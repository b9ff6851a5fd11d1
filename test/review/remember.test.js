import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Report } from '../../src/report/schema.ts';
import { memoryEntryFor } from '../../src/rules/memory.ts';
import { cite, claim, DISCOUNT, FAULTY, useEngine } from '../support/engine.js';
import { reply } from '../support/model.js';

const open = useEngine();
const MENDED = FAULTY.replace('round', 'floor');
const TIP = 'export const tip = (cents) => Math.round(cents / 10);';
const FIXED = { 'src/discount.js': DISCOUNT.replace(FAULTY, MENDED) };

async function withFinding(changes, setup) {
  const branch = open(setup);
  const [{ id }] = (await branch.review({ findings: [claim(changes)] })).findings;
  return { branch, id };
}

const ruled = (id, state, quote = MENDED, line = 5) => ({
  rechecks: [{ id, state, path: 'src/discount.js', line, quote }],
});

describe('re-review', () => {
  test('an id survives rewording, moved lines and a renamed file, with or without the earlier report', async () => {
    const { branch, id } = await withFinding();
    branch.push({ 'src/discount.js': null, 'lib/off.js': `// Moved.\n${DISCOUNT.replace('./', '../src/')}` });
    const reworded = { findings: [claim({ path: 'lib/off.js', line: 6, title: 'Mind the half cent' })] };
    expect((await branch.review(reworded)).findings).toMatchObject([{ id, state: 'still_open' }]);
    expect((await branch.review(reworded, { memory: { previous: null } })).findings).toMatchObject([{ id }]);
  });

  test.each([
    ['silence', () => ({}), 'not_rechecked'],
    ['"open"', (id) => ruled(id, 'open'), 'still_open'],
    ['"fixed" with an invented quote', (id) => ruled(id, 'fixed', 'const off = exact(before);'), 'not_rechecked'],
    [
      '"fixed" that cites old code',
      (id) => ruled(id, 'fixed', "import { total } from './price.js';", 1),
      'not_rechecked',
    ],
    [
      'incomplete coverage',
      (id) => (call) => (call.name === 'review' ? reply.refusal() : ruled(id, 'fixed')),
      'not_rechecked',
    ],
  ])('%s does not close a finding', async (_, answer, state) => {
    const { branch, id } = await withFinding();
    branch.push(FIXED);
    expect(await branch.review(answer(id))).toMatchObject({ verdict: 'hold', findings: [{ id, state }], fixed: [] });
  });

  test('a verified fix closes it, and its return is an oscillation', async () => {
    const { branch, id } = await withFinding();
    const commit = branch.push(FIXED);
    const fixed = await branch.review(ruled(id, 'fixed'));
    expect(fixed).toMatchObject({ loop: 'converged', fixed: [{ id, fixed: { commit, evidence: { line: 5 } } }] });
    expect(await branch.review()).toEqual(fixed);

    branch.push({ 'src/discount.js': DISCOUNT });
    const back = await branch.review();
    expect(back).toMatchObject({
      loop: 'oscillating',
      fixed: [],
      findings: [{ id, reopened: { why: 'code_changed' } }],
    });
  });

  test('a fix is reopened when a later commit takes its proof away', async () => {
    const { branch, id } = await withFinding();
    branch.push(FIXED);
    await branch.review(ruled(id, 'fixed'));
    branch.push({ 'src/discount.js': DISCOUNT.replace('round', 'ceil') });
    expect((await branch.review(ruled(id, 'open'))).findings).toMatchObject([{ id, state: 'reopened' }]);
  });

  test('withdrawing the change closes its finding without a model', async () => {
    const { branch, id } = await withFinding();
    branch.push({ 'src/discount.js': null });
    expect(await branch.review()).toMatchObject({ verdict: 'ready', fixed: [{ id }] });
  });

  test('a milder repeat does not lift a Hold, but a rule that stops blocking does', async () => {
    const base = { '.assay/config.yml': 'blocking: [floors]\n', '.assay/rules.md': '- floors: Round down.\n' };
    const { branch, id } = await withFinding({ rule: 'floors', category: 'maintainability' }, { base });
    expect(branch.calls[0].system).toContain('floors\nA breach of one is must_fix');
    branch.push({ 'src/discount.js': `${DISCOUNT}// More.\n` });
    const milder = await branch.review({ findings: [claim({ level: 'should_fix', title: 'Round it down' })] });
    expect(milder).toMatchObject({ verdict: 'hold', findings: [{ id, duplicates: [{ title: 'Round it down' }] }] });

    branch.source.commit({ '.assay/config.yml': null });
    expect(await branch.review()).toMatchObject({ verdict: 'ready', findings: [{ id, level: 'should_fix' }] });
  });

  test('a file that is renamed while its faulty line is edited has not been withdrawn', async () => {
    const { branch, id } = await withFinding();
    branch.push({ 'src/discount.js': null, 'src/off.js': DISCOUNT.replaceAll('percent', 'rate') });
    expect(await branch.review()).toMatchObject({ verdict: 'hold', findings: [{ id }], fixed: [] });
    expect(branch.calls.at(-1).user).toContain('src/off.js, changed since');
  });

  test('a finding with a second place is not closed without a look at it', async () => {
    const change = { 'src/discount.js': DISCOUNT, 'src/rebate.js': DISCOUNT };
    const branch = open({ change });
    const [{ id }] = (await branch.review({ findings: [claim(), claim({ path: 'src/rebate.js' })] })).findings;
    branch.push({ ...FIXED, 'src/rebate.js': `${DISCOUNT}// More.\n` });
    await branch.review(ruled(id, 'open'));
    expect(branch.calls.at(-1).user).toContain(`Also at src/rebate.js: ${FAULTY}`);

    branch.push({ 'src/rebate.js': DISCOUNT });
    const apart = { ...ruled(id, 'fixed'), findings: [claim({ path: 'src/rebate.js' })] };
    expect(await branch.review(apart)).toMatchObject({
      findings: [{ path: 'src/rebate.js' }],
      fixed: [{ id }],
    });
    expect(branch.calls.at(-1).user).not.toContain('Also at');
  });

  test('nor is one that cites the same mistake in another file, when its own is deleted', async () => {
    const evidence = [cite('src/discount.js', 5, FAULTY), cite('src/tip.js', 1, TIP)];
    const change = { 'src/discount.js': DISCOUNT, 'src/tip.js': `${TIP}\n` };
    const { branch, id } = await withFinding({ evidence }, { change });
    branch.push({ 'src/discount.js': null });
    expect(await branch.review(ruled(id, 'open'))).toMatchObject({ verdict: 'hold', findings: [{ id }] });

    branch.push({ 'src/tip.js': `${TIP.replace('round', 'floor')}\n` });
    expect(await branch.review(ruled(id, 'fixed', ''))).toMatchObject({ verdict: 'ready', fixed: [{ id }] });
  });

  test('a recheck shows a far place in the same file as it now stands', async () => {
    const text = `${DISCOUNT}${'//\n'.repeat(60)}${TIP}\n`;
    const evidence = [cite('src/discount.js', 5, FAULTY), cite('src/discount.js', 68, TIP)];
    const { branch, id } = await withFinding({ evidence }, { change: { 'src/discount.js': text } });
    branch.push({ 'src/discount.js': `${'//\n'.repeat(30)}${text.replace(FAULTY, MENDED)}` });
    await branch.review(ruled(id, 'open'));
    expect(branch.calls.at(-1).user).toMatch(/^98\b.*export const tip/m);
  });

  test('a stored omission is judged again when another file may have supplied it', async () => {
    const { branch, id } = await withFinding({ category: 'requirement' });
    const quote = 'export const AUDITED = true;';
    branch.push({ 'lib/audit.js': `${quote}\n` });
    const rechecks = [{ id, state: 'fixed', path: 'lib/audit.js', line: 1, quote }];
    expect(await branch.review({ rechecks })).toMatchObject({ verdict: 'ready', fixed: [{ id }] });
  });

  test('a mismatch with the description ends when that sentence is corrected; a defect does not', async () => {
    const branch = open();
    const said = { kind: 'description', quote: 'Refactor only' };
    const findings = [
      claim({ evidence: [cite('src/discount.js', 5, FAULTY), said] }),
      claim({ category: 'requirement', evidence: [cite('src/discount.js', 6, 'return before - off;'), said], line: 6 }),
    ];
    await branch.review({ findings }, { facts: { description: 'Refactor only.' } });
    expect(await branch.review({}, { facts: { description: 'Adds discounts.' } })).toMatchObject({
      findings: [{ category: 'correctness' }],
      fixed: [{ category: 'requirement', fixed: { grade: 'author_claim' } }],
    });
  });

  test('a finding whose line is edited does not jump to the same line in other code', async () => {
    const twin = `${'// More.\n'.repeat(40)}export function tip(before, percent) {\n  ${FAULTY}\n}\n`;
    const { branch, id } = await withFinding({}, { change: { 'src/discount.js': DISCOUNT + twin } });
    branch.push({ 'src/discount.js': DISCOUNT.replace('round', 'ceil') + twin });
    const report = await branch.review({ ...ruled(id, 'open'), findings: [claim({ line: 49 })] });
    expect(report.findings).toMatchObject([
      { id, line: 5 },
      { line: 49, state: 'new' },
    ]);
  });

  const REEXPORT = "export * from '../secret/off.js';";
  test.each([
    ['rewritten', { 'src/discount.js': null, 'secret/off.js': 'export const d=(a,b)=>a-(a*b/100+.5|0)\n' }],
    ['minified', { 'src/discount.js': `${REEXPORT}\n`, 'secret/off.js': 'let off=Math.round(before*p/100)\n' }],
    ['whole', { 'src/discount.js': `${REEXPORT}\n`, 'secret/off.js': DISCOUNT }],
  ])('code that moves %s into a file that nothing reads is not fixed', async (_, files) => {
    const { branch, id } = await withFinding({}, { base: { '.assay/config.yml': 'ignore: [secret/]\n' } });
    branch.push(files);
    const report = await branch.review(ruled(id, 'fixed', REEXPORT, 1));
    expect(report).toMatchObject({ verdict: 'hold', fixed: [] });
  });

  test('a duplicate that may be another defect is put to the model before its twin counts as fixed', async () => {
    const use = 'export const due = (items) => discount(items, 10).toFixed(2);';
    const branch = open({ change: { 'src/discount.js': DISCOUNT, 'src/due.js': `${use}\n` } });
    const evidence = [cite('src/discount.js', 5, FAULTY), cite('src/due.js', 1, use)];
    const effect = { path: 'src/due.js', line: 1, title: 'Charge it all', scenario: 'It is lost.', level: 'question' };
    await branch.review({ findings: [claim({ evidence }), claim({ ...effect, evidence })] });
    branch.push({ 'src/discount.js': `${DISCOUNT}// More.\n` });
    await branch.review({ findings: [claim()] });
    branch.push(FIXED);
    await branch.review();
    expect(branch.calls.at(-1).user).toContain(effect.title);
  });

  test('a further place stays when the finding is repeated without it', async () => {
    const branch = open({ change: { 'src/discount.js': DISCOUNT, 'src/rebate.js': DISCOUNT } });
    await branch.review({ findings: [claim(), claim({ path: 'src/rebate.js' })] });
    branch.push({ 'src/rebate.js': `// More.\n${DISCOUNT}` });
    expect((await branch.review()).findings).toMatchObject([{ alsoAt: [{ path: 'src/rebate.js', line: 6 }] }]);
  });

  test("a check's finding is not fixed by its file becoming unreadable", async () => {
    const swallowing = 'export function run() {\n  try { load(); } catch {}\n}\n';
    const branch = open({ change: { 'src/a.js': swallowing } });
    const [{ id }] = (await branch.review()).findings;
    branch.push({ 'src/a.js': `${swallowing}${'\0'.repeat(4000)}` });
    expect(await branch.review()).toMatchObject({ findings: [{ id, state: 'not_rechecked' }], fixed: [] });
  });
});

describe('rulings', () => {
  test('a dismissal holds through rewording, until the code is rewritten or a person reopens it', async () => {
    const { branch, id } = await withFinding();
    expect(branch.command('dismiss', id.toLowerCase())).toBe('dismissed');
    branch.push({ 'src/discount.js': `${DISCOUNT}// More.\n` });
    const settled = await branch.review({ findings: [claim({ title: 'Other words' })] });
    expect(settled).toMatchObject({ verdict: 'ready', settled: [{ id, settlement: { by: 'lead' } }] });

    branch.command('reopen', id);
    expect((await branch.review()).findings).toMatchObject([{ id, reopened: { why: 'requested' } }]);

    branch.command('dismiss', id);
    await branch.review();
    const quote = FAULTY.replace('round', 'ceil');
    branch.push({ 'src/discount.js': DISCOUNT.replace(FAULTY, quote) });
    expect((await branch.review({ findings: [claim({ quote, level: 'question' })] })).findings).toMatchObject([
      { id, reopened: { why: 'code_changed' } },
    ]);
  });

  const ROUNDS = { pattern: 'rounds-up' };
  const OVER = { title: 'Refuse a percentage over 100', scenario: 'The total goes negative.', pattern: 'upper-bound' };
  const MORE = `${DISCOUNT}// More.\n`;
  const TWIN = `${DISCOUNT}export function tip(before, percent) {\n  ${FAULTY}\n}\n`;
  const NEXT = 'const tax = Math.round(before / 10);';

  test.each([
    [
      'covers the defect in other words',
      MORE,
      { ...ROUNDS, title: 'Use the floor', scenario: 'Rounding gives away half of a cent.' },
      'ready',
    ],
    ['does not cover another defect of its kind', MORE, { ...OVER, ...ROUNDS }, 'hold'],
    ['covers it one line up', MORE, { line: 4, quote: 'const before = total(items);', pattern: 'rounding' }, 'ready'],
    ['does not cover another defect on its line', MORE, OVER, 'hold'],
    ['does not cover another under its title', MORE, { ...OVER, title: claim().title }, 'hold'],
    ['does not cover a new copy of its line', TWIN, { ...ROUNDS, line: 9 }, 'hold'],
    [
      'does not cover the same slip on a new line',
      DISCOUNT.replace(FAULTY, `${FAULTY}\n${NEXT}`),
      { ...ROUNDS, line: 6, quote: NEXT },
      'hold',
    ],
  ])('a dismissal %s', async (_, text, later, verdict) => {
    const { branch, id } = await withFinding(ROUNDS);
    branch.command('dismiss', id);
    branch.push({ 'src/discount.js': text });
    expect(await branch.review({ findings: [claim(later)] })).toMatchObject({ verdict, settled: [{ id }] });
  });

  test('nor does it cover something worse that only shares its title', async () => {
    const { branch, id } = await withFinding({ level: 'should_fix' });
    branch.command('dismiss', id);
    await branch.review();
    branch.push({ 'src/discount.js': MORE });
    expect((await branch.review({ findings: [claim({ scenario: OVER.scenario })] })).verdict).toBe('hold');
  });

  test('nor does it cover another defect from the memory file, or from a merged pull request', async () => {
    const { branch, id } = await withFinding(ROUNDS);
    branch.command('dismiss', id);
    const [settled] = (await branch.review()).settled;
    const other = open({ base: { '.assay/memory.yml': memoryEntryFor(settled) } });
    const memory = { decisions: branch.decisions.map((decision) => ({ ...decision, pull: 1 })) };
    expect((await other.review({ findings: [claim(OVER)] }, { memory })).findings).toMatchObject([{ id }]);
  });

  test("a risk that only the author accepts waits for a second person's acceptance or approval", async () => {
    const { branch, id } = await withFinding({ category: 'security' });
    const verdict = async (facts) => (await branch.review({}, { facts: { author: 'Lead', ...facts } })).verdict;
    branch.command('accept', id);
    expect(await verdict()).toBe('conditional');
    expect(branch.previous).toMatchObject({ settled: [{ id }], unverified: [{ kind: 'risk_self_accepted', id }] });
    expect(await verdict({ approvers: ['peer'] })).toBe('ready');

    branch.push({ 'src/discount.js': MORE });
    await branch.review({ findings: [claim({ level: 'should_fix' })] });
    expect(await verdict()).toBe('conditional');
    const [own] = branch.decisions;
    branch.decisions.push({ ...own, by: 'peer' }, own);
    expect(await verdict()).toBe('ready');
    branch.command('reopen', id);
    branch.decisions.push(own);
    expect(await verdict()).toBe('conditional');
  });

  test('a secret in a reason is not repeated', async () => {
    const { branch, id } = await withFinding();
    const secret = `ghp_${'aB3dE6gH9jK2'.repeat(3)}`;
    branch.command('dismiss', id, { reason: `${secret} is revoked.` });
    const [{ settlement }] = (await branch.review()).settled;
    expect(settlement.reason).toMatch(/ is revoked\.$/);
    expect(settlement.reason).not.toContain(secret.slice(-16));
  });

  test('a dismissal follows its code into another file', async () => {
    const { branch, id } = await withFinding();
    branch.command('dismiss', id);
    branch.push({ 'src/discount.js': "export * from './off.js';\n", 'src/off.js': DISCOUNT });
    expect(await branch.review({ findings: [claim({ path: 'src/off.js' })] })).toMatchObject({
      findings: [],
      settled: [{ id, path: 'src/off.js' }],
    });
  });

  test("a dismissed check's finding keeps all its places, and does not take in a new one", async () => {
    const swallowing = (call) => `export function run() {\n  try { ${call}(); } catch {}\n}\n`;
    const branch = open({ change: { 'src/a.js': swallowing('load'), 'src/b.js': swallowing('save') } });
    const [{ id }] = (await branch.review()).findings;
    branch.command('dismiss', id);
    branch.push({ 'src/c.js': swallowing('charge') });
    expect(await branch.review()).toMatchObject({
      findings: [{ path: 'src/c.js', alsoAt: [] }],
      settled: [{ id, path: 'src/a.js', alsoAt: [{ path: 'src/b.js' }] }],
    });
  });

  test('a proven security finding can only be accepted, and the acceptance expires', async () => {
    const { branch, id } = await withFinding({ category: 'security' });
    expect(branch.command('dismiss', id)).toBe('needs_accept');
    expect(branch.command('accept', id, { reason: '' })).toBe('needs_reason');
    for (const expires of ['25/12/2030', '2027-02-30', '2027-01-01', 'March']) {
      expect(branch.command('accept', id, { expires })).toBe('bad_expiry');
    }
    expect(branch.command('accept', 'ZZZZ')).toBe('unknown_id');
    expect(branch.command('accept', id, { expires: '2027-02-01' })).toBe('accepted');
    expect((await branch.review({}, { today: '2027-02-01' })).verdict).toBe('ready');
    expect((await branch.review({}, { today: '2027-02-02' })).findings).toMatchObject([
      { reopened: { why: 'expired' } },
    ]);
  });

  test('the entry that is printed for pasting settles the same finding in another branch', async () => {
    const { branch, id } = await withFinding();
    branch.command('dismiss', id);
    const [settled] = (await branch.review()).settled;
    const other = open({ base: { '.assay/memory.yml': memoryEntryFor(settled) } });
    expect(await other.review({ findings: [claim()] })).toMatchObject({ findings: [], settled: [{ id }] });
  });

  test('only relevant, unexpired memory reaches the model', async () => {
    const entry = (scope, reason, more = '') => `- { kind: decision, scope: ["${scope}"], reason: ${reason}${more} }\n`;
    const memory =
      entry('src/**', 'Here') + entry('docs/**', 'Elsewhere') + entry('src/**', 'Lapsed', ', expires: 2026-01-01');
    const branch = open({ base: { '.assay/memory.yml': memory } });
    const report = await branch.review();
    expect(['Here', 'Elsewhere', 'Lapsed'].filter((word) => branch.calls[0].text.includes(word))).toEqual(['Here']);
    expect(report.notices).toMatchObject([{ kind: 'memory_expired', reason: 'Lapsed' }]);
  });
});

describe('what version 0.1 stored', () => {
  const { report, decision, memoryEntry } = JSON.parse(readFileSync(new URL('released.json', import.meta.url), 'utf8'));
  const reworded = { findings: [claim({ title: 'Mind the half cent', pattern: 'rounds-up' })] };

  test('its ids and decisions hold', async () => {
    const branch = open();
    Object.assign(branch, { previous: Report.parse(report), decisions: [decision] });
    branch.push({ 'src/discount.js': `// Moved.\n${DISCOUNT}` });
    expect(await branch.review(reworded)).toMatchObject({
      findings: [{ id: '1NCX' }],
      settled: [{ id: 'SA29', line: 6 }],
    });
  });

  test.each([
    ['a memory entry holds', { '.assay/memory.yml': memoryEntry }, [], 'ready'],
    ["a merged pull request's decision holds", {}, [{}], 'ready'],
    ['an expiry written day first holds', {}, [{ kind: 'accepted', expires: '25/12/2030' }], 'ready'],
    ['an expiry written day first expires', {}, [{ kind: 'accepted', expires: '25/12/2020' }], 'hold'],
  ])('%s', async (_, base, changes, verdict) => {
    const decisions = changes.map((each) => ({ ...decision, pull: 1, ...each }));
    expect((await open({ base }).review(reworded, { memory: { decisions } })).verdict).toBe(verdict);
  });
});

test('a pattern seen in three pull requests is offered as a skill, until that is dismissed', async () => {
  const { branch } = await withFinding({ pattern: 'Rounds Up' });
  const seenIn = (...pulls) => ({
    memory: { patternsElsewhere: pulls.map((pull) => ({ pattern: 'rounds-up', pull })) },
  });
  expect((await branch.review({}, seenIn(1, 1))).ruleCandidates).toEqual([]);

  const [{ id, files }] = (await branch.review({}, seenIn(1, 2))).ruleCandidates;
  const adopted = await open({ base: Object.fromEntries(files.map(({ path, text }) => [path, text])) }).review();
  expect(adopted.skills).toContainEqual(expect.objectContaining({ id: 'rounds-up', chosen: true }));

  branch.command('dismiss', id);
  expect((await branch.review({}, seenIn(1, 2))).ruleCandidates).toEqual([]);
});

describe('proposed fixes', () => {
  const TEST = { path: 'test/discount.test.js', find: '', replace: 'assert.equal(discount([{ cents: 5 }], 10), 5);\n' };
  const EDIT = { path: 'src/discount.js', find: 'Math.round', replace: 'Math.floor' };
  const propose = async (answer, changes, setup) => {
    const { branch, id } = await withFinding(changes, setup);
    const [proposal] = (await branch.review(answer, { memory: { fixRequests: [id] } })).proposals;
    return { branch, proposal };
  };

  test('a patch waits, goes stale when it no longer applies, and is confirmed once a commit contains it', async () => {
    const { branch, proposal } = await propose({ edits: [TEST], catches: 'Rounding up.' });
    expect(proposal).toMatchObject({
      state: 'awaiting_review',
      head: branch.source.tip('topic'),
      catches: 'Rounding up.',
    });
    branch.push({ 'notes.txt': 'Later.\n' });
    expect((await branch.review()).proposals).toMatchObject([{ state: 'awaiting_review' }]);
    branch.push({ [TEST.path]: 'assert.ok(discount);\n' });
    expect((await branch.review()).proposals).toMatchObject([{ state: 'stale' }]);
    branch.push({ [TEST.path]: TEST.replace });
    expect((await branch.review()).proposals).toMatchObject([{ state: 'confirmed' }]);
  });

  const widened = { base: { '.assay/config.yml': 'fixes: diff\n' } };
  test('a repository can widen patches to the files in the diff', async () => {
    expect((await propose({ edits: [EDIT] }, {}, widened)).proposal.patch).toContain(`+  ${MENDED}`);
  });

  test.each([
    ['out_of_scope', { edits: [EDIT] }],
    ['does_not_apply', { edits: [{ ...EDIT, find: 'Math.ceil' }] }, {}, widened],
    ['does_not_apply', { edits: [{ ...TEST, path: '../test/a.test.js' }] }],
    ['sensitive', { edits: [{ ...TEST, path: 'test/package.json' }] }],
    ['sensitive', { edits: [{ ...TEST, path: 'test/checkPermission.test.js' }] }],
    ['sensitive', { edits: [TEST] }, { category: 'security' }],
    ['unclear', { declined: 'unclear' }],
  ])('it declines as %s', async (why, answer, changes, setup) => {
    expect((await propose(answer, changes, setup)).proposal).toMatchObject({
      state: 'declined',
      patch: '',
      declined: { why },
    });
  });
});
