import { modelFromEnv } from '../../src/model/index.ts';
import { reviewMeter } from '../../src/model/meter.ts';
import { userTurn } from '../../src/model/turns.ts';
import { AnswerWithConflicts } from '../../src/review/judge/answer.ts';
import { repoWith } from '../support/change.js';
import { assayIn } from '../support/cli.js';

export const requestWith = (text) => ({
  name: 'review',
  system: 'Review this.',
  turns: [userTurn(text)],
  schema: AnswerWithConflicts,
});

/** Asks one model about all of `texts` at once. */
export async function askAll(env, texts) {
  const model = await modelFromEnv(env);
  return Promise.all(texts.map((text) => model.ask(requestWith(text), { meter: reviewMeter(Infinity) })));
}

export const ask = async (env, text = 'let x;') => (await askAll(env, [text]))[0];

/** The report of `assay review` on a small change. */
export async function reviewWith(env, added = 'export const half = (n) => n / 2;\n') {
  const source = repoWith({ 'lib/tax.js': 'export const TAX_RATE = 19;\n' }, { 'src/half.js': added });
  const { stdout, stderr } = await assayIn(source.gitDir, env)(
    'review',
    '--base',
    'main',
    '--head',
    'topic',
    '--format',
    'json',
  );
  if (!stdout) throw new Error(stderr);
  return JSON.parse(stdout);
}
