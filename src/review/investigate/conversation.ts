// A conversation in which the model may look things up before it answers.
import pLimit from 'p-limit';
import type { z } from 'zod';
import { uniqueBy } from '../../collections.ts';
import { userTurn } from '../../model/turns.ts';
import type { ModelFailure } from '../../model/types.ts';
import { estimateTokens } from '../../text/text.ts';
import type { Asker } from '../asker.ts';
import { joinSections, section } from '../judge/sections.ts';
import { find, type Reader } from './find.ts';
import { type Hit, headingOf, type Lookup, tidied } from './lookup.ts';
import { type Reading, readingOf } from './readings.ts';
import { ResultWriter } from './results.ts';

/** The tokens of lookup results in one conversation. */
const BUDGETS = { standard: 16_000, thorough: 40_000 };
/** Every round sends the conversation again and every lookup takes time, however little it finds. */
const LEAST_COST = { round: 1500, lookup: 200 };
const LOOKUPS_AT_ONCE = 4;

const OPEN = 'Conclude if your suspicions are settled. Otherwise ask for what would settle them.';
const CLOSED = 'No more lookups will be answered. Conclude now, and leave in lookups only what you still needed.';

export interface Investigator extends Reader {
  asker: Asker;
}

export interface Opening<Answer> {
  name: string;
  /** It should hold `LOOKUP_KINDS`. */
  system: string;
  user: string;
  schema: z.ZodType<Answer>;
  /** The lines of code in `user`, which results need not repeat. */
  shown?: Hit[];
}

export interface Conversation<Answer> {
  /** Oldest first. With a `failure`, those given before it. */
  answers: Answer[];
  readings: Reading[];
  /** What the model still asked for when the budget ran out. */
  unanswered: Lookup[];
  failure: { failure: ModelFailure; detail: string } | null;
}

/** One conversation's lookups, answered until its budget is spent. */
class Desk {
  readonly readings: Reading[] = [];
  readonly #writer: ResultWriter;
  #left: number;

  constructor(
    private readonly reader: Reader,
    shown: Hit[],
  ) {
    this.#writer = new ResultWriter(reader.sources, shown);
    this.#left = BUDGETS[reader.material.depth];
  }

  get isSpent(): boolean {
    return this.#left <= 0;
  }

  unanswered(lookups: Lookup[]): Lookup[] {
    const answered = new Set(this.readings.map(({ lookup }) => headingOf(lookup)));
    return uniqueBy(lookups, headingOf).filter((lookup) => !answered.has(headingOf(lookup)));
  }

  /** In the order asked. The result that crosses the budget is the last. */
  async answer(lookups: Lookup[]): Promise<string> {
    const affordable = lookups.slice(0, Math.ceil(this.#left / LEAST_COST.lookup));
    const results = await pLimit(LOOKUPS_AT_ONCE).map(affordable, async (lookup) => ({
      lookup,
      found: await find(this.reader, lookup),
    }));
    const texts: string[] = [];
    let cost = 0;
    for (const { lookup, found } of results) {
      if (cost >= this.#left) break;
      const text = await this.#writer.write(lookup, found);
      cost += Math.max(LEAST_COST.lookup, estimateTokens(text));
      texts.push(text);
      this.readings.push(await readingOf(this.reader, lookup, found));
    }
    this.#left -= Math.max(LEAST_COST.round, cost);
    return section('Lookups', texts.join('\n'));
  }
}

/** Asks until an answer has no lookups. Turns are only ever added, so a prompt cache serves all but the newest. */
export async function converse<Answer extends { lookups: Lookup[] }>(
  { asker, ...reader }: Investigator,
  { user, shown = [], ...request }: Opening<Answer>,
): Promise<Conversation<Answer>> {
  const desk = new Desk(reader, shown);
  const answers: Answer[] = [];
  const asked: Lookup[] = [];
  let turns = [userTurn(user)];
  let isClosed = false;
  for (;;) {
    const result = await asker.ask({ ...request, turns });
    const sofar = { answers, readings: desk.readings };
    if (!result.ok) return { ...sofar, unanswered: [], failure: { failure: result.failure, detail: result.detail } };
    answers.push(result.answer);
    const lookups = result.answer.lookups.map(tidied).filter(({ kind, name, path }) => name || path || kind === 'list');
    asked.push(...lookups);
    if (isClosed || lookups.length === 0) return { ...sofar, unanswered: desk.unanswered(asked), failure: null };

    const wanted = desk.unanswered(lookups);
    const results = (await desk.answer(wanted)) || 'Those lookups are answered above.';
    isClosed = desk.isSpent || wanted.length === 0;
    turns = [...turns, result.turn, userTurn(joinSections([results, isClosed ? CLOSED : OPEN]))];
  }
}
