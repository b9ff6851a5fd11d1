import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { sumOf } from '../../src/collections.ts';
import { packagePath } from '../../src/package.ts';
import { PRESETS } from '../../src/rules/config.ts';
import { readFixtures } from '../../src/rules/fixtures.ts';
import { shippedSkills } from '../../src/rules/library.ts';
import { triggerFinder, wordsOf } from '../../src/rules/triggers.ts';
import { estimateTokens } from '../../src/text/text.ts';
import { guidanceFor, rulesOf, skillFile, symlink } from './support.js';

const choicesOf = ({ choices }, name) => choices.filter(({ id }) => id === name);
const skillOf = ({ skills }, name) => skills.find(({ id }) => id === name);

test('paths, kinds and triggers must all hold, and each choice has its reason', async () => {
  const guidance = await guidanceFor(
    {
      ...skillFile('money', 'paths: billing/\n  kinds: code\n  triggers: refund'),
      ...skillFile('styles', 'paths: "*.css"'),
      ...skillFile('stock', 'triggers: inventory'),
      'billing/removed.js': 'checkRefundLimit();\nrun();\n',
      'billing/nearby.js': 'refund(inventory);\n',
    },
    {
      'billing/removed.js': 'run();\n',
      'billing/nearby.js': 'refund(inventory);\nrun();\n',
      'billing/a.test.js': 'refund();\n',
      'web/a.js': 'refund();\n',
    },
  );
  expect(skillOf(guidance, 'money')).toMatchObject({ body: 'Look for money.', paths: new Set(['billing/removed.js']) });
  expect(guidance.choices.filter(({ origin }) => origin === 'team')).toMatchObject([
    { id: 'money', chosen: true, why: { key: 'triggered', args: ['refund', 'billing/removed.js', '0'] } },
    { id: 'stock', chosen: false, why: { key: 'noTrigger' } },
    { id: 'styles', chosen: false, why: { key: 'outOfReach' } },
  ]);
});

test.each([
  ['refund', 'createRefunds(x)', true],
  ['refund', 'REFUND_LIMIT', true],
  ['cart', 'cartography', false],
  ['useEffect', 'React.useEffect(', true],
  ['환불', '환불을 요청', true],
])('the trigger %s in %s: %s', (trigger, line, isFound) => {
  expect(triggerFinder([trigger])(wordsOf(line))).toBe(isFound ? trigger : null);
});

test('a team overrides a preset, switches a skill off with a reason, and lifts a cap by listing it', async () => {
  const guidance = await guidanceFor(
    {
      '.assay/config.yml': `presets: [commerce, kr-ecommerce-law]
blocking: [change-scope, kr-withdrawal]
disabledSkills:
  references: The compiler does this.`,
      ...skillFile('commerce-refunds', '', 'Our own terms.'),
    },
    { 'a.js': 'refund();\n' },
  );
  expect(choicesOf(guidance, 'commerce-refunds')).toMatchObject([
    { origin: 'preset', chosen: false, why: { key: 'overridden', args: ['team'] } },
    { origin: 'team', chosen: true },
  ]);
  expect(skillOf(guidance, 'commerce-refunds').body).toBe('Our own terms.');
  expect(choicesOf(guidance, 'references')).toMatchObject([
    { chosen: false, why: { key: 'switchedOff', args: ['The compiler does this.'] } },
  ]);
  expect(skillOf(guidance, 'change-scope').maxLevel).toBe('must_fix');
  expect(skillOf(guidance, 'kr-withdrawal').maxLevel).toBe('question');
});

test("a skill's folder may be a link, and brings the documents it refers to", async () => {
  const guidance = await guidanceFor(
    {
      '.assay/skills/money': symlink('../../.claude/skills/money'),
      '.claude/skills/money/SKILL.md': '\uFEFF---\r\nname: money\r\ndescription: 금액\r\n---\r\n[Terms](terms.md)\r\n',
      '.claude/skills/money/terms.md': 'Whole won.',
    },
    { 'a.js': 'run();\n' },
  );
  expect(skillOf(guidance, 'money').body).toBe('[Terms](terms.md)');
  expect(guidance.instructions).toMatchObject([{ text: 'Whole won.' }]);
});

test.each([
  [skillFile('money', 'trigers: a'), 'SKILL.md:5: metadata.trigers: Unknown key "trigers". The nearest valid one is'],
  [skillFile('money', 'paths: [a, b]'), 'SKILL.md:5: metadata.paths: The format allows only text here.'],
  [skillFile('money', 'paths: "{a"'), 'SKILL.md:5: metadata.paths: The pattern "{a"'],
  [skillFile('money', 'author: us\nmetdata: a'), 'SKILL.md:6: Unknown key "metdata".'],
  [skillFile('Money'), 'SKILL.md:2: name: Use lowercase letters'],
  [{ '.assay/skills/a/SKILL.md': '---\nname: b\ndescription: B.\n---\n' }, "the same as its folder's"],
  [{ '.assay/skills/a/SKILL.md': 'Just text.' }, 'A skill starts with its name and description'],
  [{ '.assay/skills/a/skill.md': 'Text.' }, 'A skill is .assay/skills/NAME/SKILL.md.'],
])('%j is refused', async (files, message) => {
  await expect(rulesOf(files)).rejects.toThrow(message);
});

test("a skill may hold other tools' keys, even where they are not YAML", async () => {
  const others = 'tags: [a, b]\nargument-hint: [issue] [format]\nhooks:\n  - run: x\npaths: [src/]\ntriggers: pay';
  const { skills, warnings } = await rulesOf(skillFile('money', others));
  expect(['src/a.js', 'web/a.js'].filter(skills.at(-1).matchesPath)).toEqual(['src/a.js']);
  expect(warnings).toMatchObject([{ line: 10, cause: { key: 'misplacedKey', args: ['triggers'] } }]);
});

describe('the library', () => {
  const page = readFileSync(packagePath('docs/skills.md'), 'utf8');

  test.each(shippedSkills(PRESETS))(
    '$id fits the format, has both kinds of fixture and is documented',
    async (skill) => {
      const { metadata } = parse(readFileSync(skill.path, 'utf8').split('---\n')[1]);
      expect(new Set(Object.values(metadata).map((value) => typeof value))).toEqual(new Set(['string']));
      const { fixtures } = await readFixtures(packagePath('.'), skill);
      expect(new Set(fixtures.map(({ shouldFind }) => shouldFind)).size).toBe(2);
      expect(page).toContain(`| \`${skill.id}\` |`);
    },
  );

  test('an everyday change, with its test, costs under 500 tokens of skills', async () => {
    const { skills } = await guidanceFor(
      { 'README.md': 'A shop.\n' },
      {
        'src/load.ts': 'export async function load(read: Reader) {\n  return await read().catch(() => null);\n}\n',
        'test/load.test.ts': "test('loads', async () => expect(await load(read)).toBe(1));\n",
      },
    );
    expect(skills.map(({ id }) => id)).toEqual(['change-scope', 'concurrency', 'errors', 'references', 'tests']);
    expect(sumOf(skills, ({ body }) => estimateTokens(body))).toBeLessThan(500);
  });
});
