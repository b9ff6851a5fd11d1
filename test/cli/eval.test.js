import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readCases } from '../../src/eval/cases.ts';
import { summarise } from '../../src/eval/score.ts';
import { readThresholds, shortfalls } from '../../src/eval/thresholds.ts';
import { packagePath } from '../../src/package.ts';
import { repoWith } from '../support/change.js';
import { assayIn, writeFiles } from '../support/cli.js';
import { claim, DISCOUNT, PRICE } from '../support/engine.js';
import { scratchDir } from '../support/git.js';
import { startModel } from '../support/model.js';

test("without a model, the golden set's evidence is all gathered and its clean changes raise nothing", async () => {
  const { stdout } = await assayIn(scratchDir())('eval', packagePath('golden'), '--format', 'json');
  expect(JSON.parse(stdout).summary).toMatchObject({
    gathered: { yes: 5, of: 5 },
    cleanWithNothingGating: { yes: 2, of: 2 },
    findingsOnClean: 0,
    complete: { yes: 0 },
    symmetricDifference: null,
    sameMustFix: { yes: 0, of: 0 },
  });
});

test('a case file or a choice of cases that would be scored wrongly is refused, with its cause', async () => {
  const item = '- { id: a, kind: clean, base: main, head: topic }\n';
  const assay = assayIn(
    writeFiles(scratchDir(), { 'twice.yml': item + item, 'fenced.yml': `\`\`\`yaml\n${item}\`\`\`\n` }),
  );
  const results = await Promise.all([
    assay('eval', 'twice.yml'),
    assay('eval', 'fenced.yml'),
    assay('eval', packagePath('golden'), '--only', 'clean', 'sql-injektion'),
  ]);
  const refusal = (words) => ({ code: 2, stdout: '', stderr: expect.stringContaining(words) });
  expect(results).toEqual(['twice.yml:2: id: An earlier case', 'remove the ```', '"sql-injektion"'].map(refusal));
});

test('the right line is not a hit until the sheet says that it means the same defect', async () => {
  const model = await startModel();
  onTestFinished(() => model.stop());
  const source = repoWith(
    { 'src/price.js': PRICE, 'far.txt': 'Words that nothing links to.\n' },
    { 'src/discount.js': DISCOUNT },
  );
  const item = {
    id: 'rounding',
    kind: 'local',
    base: 'main',
    head: 'topic',
    at: { path: './src/discount.js', line: 3 },
  };
  const dir = writeFiles(scratchDir(), {
    'cases.json': JSON.stringify([{ ...item, evidence: [{ path: 'far.txt', startLine: 1 }] }]),
  });
  const assay = assayIn(dir, {
    ...model.env,
    ASSAY_PRICE_INPUT: '2',
    ASSAY_PRICE_CACHED: '1',
    ASSAY_PRICE_OUTPUT: '8',
  });
  const score = async (...flags) => {
    const { stdout } = await assay(
      'eval',
      'cases.json',
      '--repo',
      source.dir,
      '--sheet',
      'sheet.yml',
      '--format',
      'json',
      ...flags,
    );
    expect(JSON.parse(stdout).notRun).toEqual([]);
    return JSON.parse(stdout).cases[0];
  };
  model.script(() => ({ findings: model.calls.length === 3 ? [] : [claim()] }));
  expect(await score()).toMatchObject({ gathered: false, placeHit: true, meaning: 'unjudged', prominent: false });

  const sheet = join(dir, 'sheet.yml');
  writeFileSync(sheet, `\uFEFF${readFileSync(sheet, 'utf8').replace(/judgment:$/m, 'judgment: Same')}`, 'utf16le');
  expect(await score('--repeat', '3')).toMatchObject({
    meaning: 'same',
    prominent: true,
    symmetricDifference: 1,
    cost: { currency: 'USD' },
  });
  expect(model.calls).toHaveLength(4);
});

test('a commit becomes a case that its fix describes, and a score under the threshold fails the run', async () => {
  const model = await startModel();
  onTestFinished(() => model.stop());
  const source = repoWith({ 'src/price.js': PRICE }, { 'src/discount.js': DISCOUNT });
  const faulty = source.tip('topic');
  const { line } = claim();
  const lines = ['// Discounts.', ...DISCOUNT.split('\n')];
  const onTopic = (files, message) => source.commit(files, { branch: 'topic', message });
  onTopic({ 'src/discount.js': null, 'src/할인.js': lines.join('\n') }, 'Rename');
  const mended = lines.with(0, '// Rounded discounts.').with(line, '  // Rounds.');
  onTopic({ 'src/할인.js': mended.join('\n') }, 'Round: "the" discount');

  const dir = scratchDir();
  const assay = (...args) => assayIn(dir, model.env)(...args, '--repo', source.dir);
  const add = (...args) => assay('cases', 'add', ...args);
  const [added, ...refused] = await Promise.all([
    add(faulty, '--fixed-by', 'topic', '--id', 'rounding'),
    add('topic', '--fixed-by', faulty),
    add(faulty, '--defect', 'Wrong.', '--at', 'src/absent.js:1'),
  ]);
  expect(added.stdout).toContain(`src/discount.js:${line}.`);
  expect(refused.map(({ stderr }) => stderr)).toEqual(
    ['not later than', 'has no file'].map((words) => expect.stringContaining(words)),
  );
  expect(await readCases(join(dir, 'golden'))).toMatchObject([
    { id: 'rounding', head: faulty, defect: expect.stringContaining('Round: "the" discount') },
  ]);

  model.script(() => ({ findings: [claim()] }));
  const [met, missed] = await Promise.all(
    ['place-hit=100', 'place-hit=100,same-defect=50%'].map((bar) => assay('eval', 'golden', '--fail-under', bar)),
  );
  expect(met.code).toBe(0);
  expect(missed).toMatchObject({ code: 1, stderr: expect.stringContaining('same-defect is 0 of 1') });
  expect(model.calls.map(({ text }) => text).join()).not.toContain('Round: "the"');
});

test('a threshold that could be misread is refused, and one that nothing measures is not met', () => {
  for (const text of ['80', 'recall=80', 'clean=0.8', 'clean=101', ''])
    expect(() => readThresholds(text)).toThrow('=80');
  expect(shortfalls(summarise([]), readThresholds('clean=100'))).toEqual([expect.stringContaining('no case measures')]);
});
