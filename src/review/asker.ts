import pLimit from 'p-limit';
import { compareText, remembered, sumOf } from '../collections.ts';
import { costOf, sumMoney } from '../model/prices.ts';
import { failed } from '../model/provider.ts';
import type { Model, ModelRequest, ModelResult, Turn, Usage } from '../model/types.ts';
import { addUsage, NO_USAGE, promptTokensOf } from '../model/usage.ts';
import type { Report } from '../report/schema.ts';
import { redact } from '../text/secrets.ts';
import type { ReviewInputs } from './inputs.ts';
import { redactAll } from './redact.ts';

const REQUESTS_AT_ONCE = 8;

type Spending = NonNullable<Report['model']>;

/** Every round sends the earlier turns again. */
const redactedTurns = new WeakMap<Turn, Turn>();
const redactedTurn = (turn: Turn): Turn =>
  remembered(redactedTurns, turn, () => ({ role: turn.role, text: redact(turn.text) }));

/** The one way from a review to its model: it redacts what goes each way, and counts what is spent. */
export class Asker {
  readonly #spent: (Usage & { name: string })[] = [];
  readonly #limit = pLimit(REQUESTS_AT_ONCE);

  constructor(
    readonly model: Model,
    private readonly inputs: Pick<ReviewInputs, 'meter' | 'repo' | 'rules'>,
  ) {}

  ask<Answer>(request: ModelRequest<Answer>): Promise<ModelResult<Answer>> {
    const { meter, repo, rules } = this.inputs;
    if (rules.shared.state === 'unreadable' && rules.shared.withholdsCode) {
      return Promise.resolve({ ...failed('withheld'), usage: NO_USAGE });
    }
    return this.#limit(async () => {
      const turns = request.turns.map(redactedTurn);
      const safe = { ...request, system: redact(request.system), turns };
      const result = await this.model.ask(safe, { meter, signal: repo.signal });
      if (result.ok || promptTokensOf(result.usage) > 0) this.#spent.push({ name: request.name, ...result.usage });
      return redactAll(result);
    });
  }

  /** Everything spent on this head, by this run and those `earlier`, so that asking again for nothing changes nothing. */
  spending(reusedFiles: number, earlier: Spending | null): Spending {
    const { id, prices } = this.model;
    const before = earlier?.id === id ? [earlier] : [];
    const total = this.#spent.reduce(addUsage, NO_USAGE);
    // Requests run side by side, and the order in which they end must not show.
    const byRequest = this.#spent.toSorted(
      (a, b) => compareText(a.name, b.name) || promptTokensOf(a) - promptTokensOf(b) || a.outputTokens - b.outputTokens,
    );
    return {
      id,
      requests: byRequest.length + sumOf(before, (run) => run.requests),
      promptTokens: promptTokensOf(total) + sumOf(before, (run) => run.promptTokens),
      cachedTokens: total.cachedTokens + sumOf(before, (run) => run.cachedTokens),
      completionTokens: total.outputTokens + sumOf(before, (run) => run.completionTokens),
      cost: sumMoney([costOf(total, prices), ...before.filter((run) => run.requests > 0).map((run) => run.cost)]),
      byRequest: [...before.flatMap((run) => run.byRequest), ...byRequest],
      reusedFiles: before[0]?.reusedFiles ?? reusedFiles,
    };
  }
}
