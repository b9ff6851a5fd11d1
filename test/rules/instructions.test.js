import { expect, test } from 'vitest';
import { guidanceFor, rulesOf, symlink, utf16 } from './support.js';

const EDITS = { 'api/a.py': 'x = 1\n', 'web/b.ts': 'export {};\n', 'website/c.ts': 'export {};\n' };
const ALL = Object.keys(EDITS);
const reach = ({ instructions }) => Object.fromEntries(instructions.map(({ path, paths }) => [path, [...paths]]));
const lines = (word, count) => `${word} rule, stated at length.\n`.repeat(count);

test('each file covers what its own tool has it cover', async () => {
  const scoped = (header, body) => `---\n${header}\n---\n${body}`;
  const guidance = await guidanceFor(
    {
      'AGENTS.md': 'Root.',
      'REVIEW.md': 'Review.',
      '.claude/CLAUDE.md': 'Claude.',
      '.github/copilot-instructions.md': 'Copilot.',
      '.github/instructions/ts.instructions.md': scoped('applyTo: "**/*.ts,**/*.tsx"', 'TypeScript.'),
      '.github/instructions/top.instructions.md': scoped('applyTo: "*.py"', 'Only at the top.'),
      '.github/instructions/agent.instructions.md': scoped('applyTo: "**"\nexcludeAgent: code-review', 'Not here.'),
      '.github/instructions/manual.instructions.md': 'Attached by hand.',
      'web/AGENTS.md': 'Web.',
      'api/CLAUDE.md': 'API.',
      'api/.cursor/BUGBOT.md': 'Bugbot.',
      'untouched/AGENTS.md': 'Elsewhere.',
    },
    EDITS,
  );
  expect(reach(guidance)).toEqual({
    'AGENTS.md': ALL,
    'REVIEW.md': ALL,
    '.claude/CLAUDE.md': ALL,
    '.github/copilot-instructions.md': ALL,
    '.github/instructions/ts.instructions.md': ['web/b.ts', 'website/c.ts'],
    'web/AGENTS.md': ['web/b.ts'],
    'api/CLAUDE.md': ['api/a.py'],
    'api/.cursor/BUGBOT.md': ['api/a.py'],
  });
  expect(guidance.notices).toEqual([]);
});

test.each([
  ['a symbolic link', symlink('AGENTS.md')],
  ['an import', '@AGENTS.md\n'],
  ['a copy', 'Use tabs.\n'],
])('CLAUDE.md as %s adds no second copy', async (_, claude) => {
  const { instructions } = await guidanceFor({ 'AGENTS.md': 'Use tabs.\n', 'CLAUDE.md': claude }, EDITS);
  expect(instructions).toEqual([{ path: 'AGENTS.md', text: 'Use tabs.', paths: new Set(ALL) }]);
});

test('imports are followed to any depth, links once, and nothing in code or outside the repository', async () => {
  const guidance = await guidanceFor(
    {
      'web/AGENTS.md': `@../docs/one.md and [style](<../docs/코드 스타일.md#names>), [log](../CHANGELOG.md),
[site](https://example.com/docs/far.md), [up](../../far.md), \`[code](../docs/far.md)\`, [api](../api/AGENTS.md)`,
      'docs/one.md': 'One. @two.md',
      'docs/two.md': 'Two. @one.md',
      'docs/코드 스타일.md': 'Style. [far](far.md)',
      'docs/far.md': 'Far.',
      'api/AGENTS.md': 'API.',
      'CHANGELOG.md': 'Changes.',
    },
    EDITS,
  );
  const web = ['web/b.ts'];
  expect(reach(guidance)).toEqual({
    'web/AGENTS.md': web,
    'docs/one.md': web,
    'docs/two.md': web,
    'docs/코드 스타일.md': web,
    'api/AGENTS.md': ['api/a.py'],
  });
});

test('linked documents keep to a budget, and what was cut is named', async () => {
  const { instructions, notices } = await guidanceFor(
    {
      'AGENTS.md': '[a](a.md) [b](b.md) [c](c.md) [d](d.md)',
      'a.md': lines('First', 1000),
      'b.md': lines('Second', 150),
      'c.md': lines('Third', 150),
      'd.md': 'Short.',
    },
    EDITS,
  );
  expect(instructions.map(({ path }) => path)).toEqual(['AGENTS.md', 'a.md', 'b.md', 'd.md']);
  expect(instructions[1].text.length).toBeLessThanOrEqual(1500 * 4);
  expect(notices).toEqual([{ kind: 'instructions_cut', paths: ['a.md', 'c.md'] }]);
});

test('a BOM, CRLF, trailing spaces and UTF-16 read like a clean file', async () => {
  const saved = '# 규칙  \r\n금액은 정수입니다.\r\n';
  const guidance = await guidanceFor({ '.assay/rules.md': utf16(saved), 'AGENTS.md': `\uFEFF${saved}` }, EDITS);
  expect([guidance.canonical, guidance.instructions[0].text]).toEqual(Array(2).fill('# 규칙\n금액은 정수입니다.'));
});

test("a problem in another tool's file is a warning", async () => {
  const { warnings } = await rulesOf({
    'CLAUDE.md': symlink('CLAUDE.md'),
    '.github/instructions/a.instructions.md': '---\napplyto: "**"\n---\nText.',
  });
  expect(warnings).toMatchObject([
    {
      path: '.github/instructions/a.instructions.md',
      line: 2,
      cause: { key: 'unknownKey', args: [expect.any(String), 'applyTo'] },
    },
    { path: 'CLAUDE.md', cause: { key: 'brokenLink' } },
  ]);
});

test('a linked document is a rule file, and only rule files move the hash', async () => {
  const files = { 'AGENTS.md': '[style](style.md) [later](later.md)', 'style.md': 'Tabs.', 'other.md': 'A.' };
  const rules = await rulesOf(files);
  expect(['style.md', 'later.md', 'other.md'].filter(rules.isRuleFile)).toEqual(['style.md', 'later.md']);
  expect((await rulesOf({ ...files, 'other.md': 'B.' })).hash).toBe(rules.hash);
  expect((await rulesOf({ ...files, 'style.md': 'Spaces.' })).hash).not.toBe(rules.hash);
});
