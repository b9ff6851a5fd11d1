import { describe, expect, test } from 'vitest';
import { claim, DISCOUNT, PRICE, useEngine } from '../support/engine.js';
import { reply } from '../support/model.js';

const open = useEngine();
const numbered = (count, row) => Array.from({ length: count }, (_, i) => `${row(i + 1)}\n`).join('');
/** Answers each round of a conversation in turn, and with nothing after the last. */
const rounds =
  (...answers) =>
  (call) =>
    (call.name === 'review' && answers[call.turns.length >> 1]) || {};
const resultsOf = (branch) => branch.calls.at(-1).turns.at(-1).text;

const TAX = `export const RATE = 19;
// Rounds up.
export function taxOn(cents) {
  const exact = (cents * RATE) / 100;
  return Math.ceil(exact);
}

export const unrelated = () => 'far away';
`;
const LIB = {
  'lib/tax.js': TAX,
  'lib/bill.js':
    "import { taxOn } from './tax.js';\n\nexport function bill(cents) {\n  return cents + taxOn(cents);\n}\n",
};
const READ_TAX = { kind: 'read', path: 'lib/tax.js', line: 4 };

describe('lookups', () => {
  test('each kind is answered from git, many in one round', async () => {
    const branch = open({
      base: LIB,
      change: { 'src/price.js': `// Cents.\n${PRICE.replace('item.cents', 'item.net')}` },
    });
    const lookups = [
      { kind: 'definition', name: 'taxOn' },
      { kind: 'uses', name: 'RATE' },
      { kind: 'read', path: './lib/bill.js', line: 4 },
      { kind: 'read_base', path: 'src/price.js', line: 3 },
      { kind: 'search', name: 'far (away|off)', path: 'lib/' },
      { kind: 'list', path: '' },
      { kind: 'history', path: 'src/price.js', line: 3 },
      { kind: 'search', name: '(' },
      { kind: 'read', path: 'lib/tax.js', line: 99 },
      { kind: 'read', path: '../nowhere.js' },
      { kind: 'search', name: `${'x'.repeat(400)}|taxOn` },
    ];
    const report = await branch.review(rounds({ lookups }));
    const [, definition, uses, read, base, search, list, history, bad, past, missing, long] =
      resultsOf(branch).split('\n## ');
    expect(definition).toMatch(/2\|\/\/ Rounds up\.\n3\|export function taxOn[\s\S]*6\|}$/);
    expect(uses).toContain('1 of the 1 found are in lines shown above');
    expect(read).toMatch(/bill \(3-5\)\n3\|export function bill[\s\S]*5\|}$/);
    expect(base).toContain('item.cents');
    expect(search).toContain("File lib/tax.js\n8|export const unrelated = () => 'far away';");
    expect(list).toContain('lib/, src/');
    expect(history).toContain(`Commit ${report.inputs.base.slice(0, 7)}`);
    expect([bad, past, missing]).toEqual(
      [/could not be searched for.*Unmatched/, /has 8 lines/, /no such/].map((text) => expect.stringMatching(text)),
    );
    expect(long).toContain('must be under 300 characters');
    expect(report.verdict).toBe('ready');
    expect(report.context.lookups).toContainEqual({ kind: 'read', subject: 'lib/bill.js:4' });
  });

  test('no kind shows a rule file, an ignored file or a line of a private key', async () => {
    const body = 'MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7hiddenWord9';
    const key = ['-----BEGIN PRIVATE', `KEY-----\n${body}\n${body}\n-----END PRIVATE KEY-----\n`].join(' ');
    const hidden = 'export function hiddenWord() {\n  return hiddenWord();\n}\n';
    const branch = open({
      base: {
        '.assay/config.yml': 'ignore: [closed/]\n',
        'closed/a.js': hidden,
        'lib/AGENTS.md': hidden,
        'key.txt': key,
      },
    });
    const lookups = ['closed/a.js', 'lib/AGENTS.md', ''].flatMap((path) =>
      ['definition', 'uses', 'read', 'read_base', 'search', 'list', 'history'].map((kind) => ({
        kind,
        name: 'hiddenWord',
        path,
        line: 1,
      })),
    );
    await branch.review(rounds({ lookups: [...lookups, { kind: 'read', path: 'key.txt', line: 2, endLine: 3 }] }));
    expect(resultsOf(branch).replace(/^## .*/gm, '')).not.toMatch(/hiddenWord|closed|AGENTS|Commit/);
  });

  test('over three rounds, each request repeats the last one byte for byte', async () => {
    const branch = open({ base: LIB });
    await branch.review(rounds({ lookups: [READ_TAX] }, { lookups: [{ kind: 'uses', name: 'taxOn' }] }));
    const bodies = branch.calls.map(({ body }) => body);
    const last = bodies.at(-1);
    expect(bodies.map(({ messages }) => messages.length)).toEqual([2, 4, 6]);
    for (const body of bodies) {
      expect(JSON.stringify(body)).toBe(
        JSON.stringify({ ...last, messages: last.messages.slice(0, body.messages.length) }),
      );
    }
  });

  test('lines that the conversation holds are not sent again, and asking the same thing ends it', async () => {
    const branch = open();
    const report = await branch.review({ lookups: [{ kind: 'read', path: 'src/discount.js', line: 1, endLine: 7 }] });
    expect(branch.calls).toHaveLength(3);
    expect(branch.calls[1].turns.at(-1).text).toContain('(1-7 are shown above)');
    expect(report).toMatchObject({ verdict: 'conditional', unverified: [{ kind: 'lookups_ran_out' }] });
  });

  test.each([
    ['large results', (n) => ({ kind: 'read', path: 'lib/long.txt', line: n * 200, endLine: n * 200 + 199 })],
    ['endless rounds', (n) => ({ kind: 'uses', name: `name${n}` })],
  ])('a review that %s cut short says so, then and when it is reused', async (_, lookupNumber) => {
    const branch = open({ base: { 'lib/long.txt': numbered(3000, (n) => `Row ${n} ${'is long '.repeat(15)}`) } });
    const report = await branch.review(({ turns }) => ({
      lookups: [{ ...lookupNumber(turns.length >> 1 || 14), why: 'Is it rounded twice?' }],
    }));
    expect(branch.calls.length).toBeLessThan(14);
    expect(report).toMatchObject({
      verdict: 'conditional',
      unverified: [{ kind: 'lookups_ran_out', paths: ['src/discount.js'], asked: ['Is it rounded twice?'] }],
    });
    expect(await branch.review()).toEqual(report);
  });
});

test('withdrawing a title that two findings bear leaves both as questions', async () => {
  const findings = [claim(), claim({ line: 6, quote: 'return before - off;' })];
  const answers = [{ findings, lookups: [READ_TAX] }, { withdrawn: [claim().title] }];
  const report = await open({ base: LIB }).review(() => answers.shift());
  expect(report.findings).toMatchObject([{ level: 'question' }, { level: 'question' }]);
});

describe('a finding from an earlier turn', () => {
  const stated = { findings: [claim()], lookups: [READ_TAX] };
  test.each([
    ['stands after silence', {}, ['must_fix']],
    ['stands after a failure', reply.refusal(), ['must_fix']],
    ['stands after the conversation overflows', reply.overflow(), ['must_fix']],
    ['gives way to its restatement', { findings: [claim({ level: 'should_fix' })] }, ['should_fix']],
    [
      'outlasts another defect under its title',
      { findings: [claim({ level: 'should_fix', line: 6, quote: 'return before - off;' })] },
      ['must_fix', 'should_fix'],
    ],
    ['ends when it is withdrawn', { withdrawn: [claim().title] }, []],
  ])('%s', async (_, second, levels) => {
    const branch = open({
      base: LIB,
      change: { 'src/discount.js': DISCOUNT, 'src/other.js': 'export const other = 1;\n' },
    });
    const answers = [stated, second];
    const report = await branch.review(() => answers.shift() ?? {});
    expect(report.findings.map(({ level }) => level)).toEqual(levels);
  });
});

test.each([
  ['an edit to the function that was read', READ_TAX, { 'lib/tax.js': TAX.replace('ceil', 'floor') }, 1],
  ['an edit above it', READ_TAX, { 'lib/tax.js': `// Tax.\n\n\n\n${TAX.replace('19', '7')}` }, 0],
  ['a new user of a name', { kind: 'uses', name: 'taxOn' }, { 'app/cart.js': LIB['lib/bill.js'] }, 1],
  ['the first match of a search', { kind: 'search', name: 'roundHalf' }, { 'app/round.js': 'roundHalf(1);\n' }, 1],
  ['a file that a search does not match', { kind: 'search', name: 'taxOn' }, { 'app/round.js': 'roundHalf(1);\n' }, 0],
])('after %s, a stored result is reused only if its lookups find the same', async (_, lookup, files, requests) => {
  const branch = open({ base: LIB });
  await branch.review(rounds({ lookups: [lookup] }));
  branch.source.commit(files);
  await branch.review();
  expect(branch.calls).toHaveLength(requests);
});

describe('the first prompt', () => {
  const steps = (count, name) => numbered(count, (n) => `  const ${name}${n} = step(${n});`);
  const fn = (name, body) => `export function ${name}() {\n${body}}\n`;

  test('shows a short edited function whole, names a long one, and leaves out their neighbours', async () => {
    const before = fn('neighbour', steps(2, 'aside')) + fn('short', steps(20, 'near')) + fn('long', steps(90, 'far'));
    const after = before.replace('near1 = step', 'near1 = leap').replace('far50 = step', 'far50 = leap');
    const branch = open({ base: { 'src/a.js': before }, change: { 'src/a.js': after } });
    await branch.review();
    const [{ user }] = branch.calls;
    expect(user).toMatch(/near20 = step[\s\S]*… in long \(27-118\)/);
    expect(user).not.toMatch(/aside|far10 /);
  });

  test('shows a moved block once, and the line that changed on the way twice', async () => {
    const block = steps(20, 'moved');
    const rest = numbered(40, (n) => `export const stays${n} = ${n};`);
    const branch = open({
      base: { 'src/a.js': fn('work', block) + rest },
      change: { 'src/a.js': rest, 'src/b.js': fn('work', block.replace('step(10)', 'step(-10)')) },
    });
    await branch.review();
    const [{ user }] = branch.calls;
    expect([/moved5 /g, /moved10 /g].map((line) => user.match(line).length)).toEqual([1, 2]);
    expect(user).toContain('now unchanged at src/b.js:1-10');
  });

  test("names an edited function's untouched users, and the report counts them", async () => {
    const users = Object.fromEntries(Array.from({ length: 30 }, (_, i) => [`lib/bill${i}.js`, LIB['lib/bill.js']]));
    const branch = open({
      base: { 'lib/tax.js': TAX, ...users },
      change: { 'lib/tax.js': TAX.replace('ceil', 'floor') },
    });
    const { affects } = await branch.review();
    expect(branch.calls[0].user).toMatch(
      /## taxOn \(edited\); not listed: \d+ uses\nused at lib\/bill\d+\.js:4 in bill\|return cents/,
    );
    expect(affects).toMatchObject([{ name: 'taxOn', change: 'body', places: [{ line: 4 }, {}, {}] }]);
    expect(affects[0].untouched + affects[0].unread).toBe(30);
  });

  test('holds a skill whose trigger is elsewhere in the edited function, and not one whose trigger is next door', async () => {
    const skill = (name) =>
      `---\nname: ${name}\ndescription: A rule.\nmetadata:\n  triggers: ${name}\n---\nMind ${name}.\n`;
    const before = fn('first', '  outside();\n') + fn('second', `  gone();\n${steps(9, 'row')}  inside();\n`);
    const branch = open({
      base: {
        'src/a.js': before,
        '.assay/skills/inside/SKILL.md': skill('inside'),
        '.assay/skills/outside/SKILL.md': skill('outside'),
      },
      change: { 'src/a.js': before.replace('  gone();\n', '') },
    });
    await branch.review();
    expect(branch.calls[0].system.match(/Mind \w+/g)).toEqual(['Mind inside']);
  });
});

describe('the summary', () => {
  const pointer = { path: 'src/discount.js', line: 5, why: 'The rounding' };
  const TWO = { 'src/discount.js': DISCOUNT, 'src/label.js': "export const label = 'Sale';\n" };

  test('comes with the review, and only real changed lines are to be read first', async () => {
    const branch = open();
    const readFirst = [{ ...pointer, path: 'src/price.js', line: 1 }, { ...pointer, line: 99 }, pointer];
    const report = await branch.review({ summary: 'Adds a discount.', readFirst });
    expect(report).toMatchObject({ summary: 'Adds a discount.', readFirst: [pointer] });
    expect(await branch.review()).toEqual(report);
    expect(branch.calls).toEqual([]);
  });

  test('is kept true by a push, for a request that holds no code', async () => {
    const branch = open({ change: TWO });
    await branch.review({ summary: 'Adds a discount labelled Sale.', readFirst: [pointer] });
    branch.push({ 'src/label.js': "export const label = 'Offer';\n" });
    const report = await branch.review(({ name }) => ({
      summary: name === 'summary' ? 'The whole.' : 'Labels it Offer.',
    }));
    expect(report).toMatchObject({ summary: 'The whole.', readFirst: [pointer] });
    expect(branch.calls[1].user).toMatch(/src\/label\.js is out of date[\s\S]*labelled Sale[\s\S]*Labels it Offer/);
    expect(branch.calls.map(({ user }) => user).join()).not.toContain('Math.round');
    expect(await branch.review()).toEqual(report);
  });

  test('never keeps an outdated account when that request fails, and the verdict stands', async () => {
    const branch = open({ change: TWO });
    await branch.review({ summary: 'Adds a discount labelled Sale.' });
    branch.push({ 'src/label.js': null });
    expect(await branch.review(() => reply.refusal())).toMatchObject({ summary: '', verdict: 'ready' });
  });
});

test("the model's findings and the checks' come worst first", async () => {
  const rows = numbered(6, (n) => `export const row${n} = compute${n}();`);
  const branch = open({ change: { 'src/z.js': rows, 'src/a.js': 'try {\n  run();\n} catch {}\n' } });
  const at = (line, title, rest) =>
    claim({ path: 'src/z.js', line, quote: `compute${line}();`, title, level: 'should_fix', ...rest });
  const report = await branch.review({
    findings: [
      at(1, 'Upkeep', { category: 'maintainability', harm: 'low' }),
      at(2, 'Doubtful', { level: 'question', harm: 'low', confidence: 0.4 }),
      at(3, 'Sure', {}),
      at(4, 'Rare', { level: 'must_fix', harm: 'low' }),
      at(5, 'Leak', { level: 'must_fix', category: 'security' }),
    ],
  });
  const titles = report.findings.map(({ source, rule, title }) => (source === 'check' ? rule : title));
  expect(titles).toEqual(['Leak', 'Rare', 'Sure', 'Doubtful', 'empty-catch', 'Upkeep']);
});
