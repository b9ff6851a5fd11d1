// The conversations that judge one unit.
import type { ModelFailure } from '../../model/types.ts';
import { type Conversation, converse, type Investigator } from '../investigate/conversation.ts';
import { type Claim, type PassAnswer, type RuleConflict, standingClaims } from './answer.ts';
import { SECOND_LOOK } from './instructions.ts';
import type { Prompt, Prompter } from './prompt.ts';
import { joinSections, nameOf, quoted, section } from './sections.ts';
import { siblingsOf } from './siblings.ts';
import type { UnitContext } from './unit-context.ts';
import { halve, type Unit } from './units.ts';

/** Failures that a smaller request may mend. */
const TOO_BIG = new Set<ModelFailure>(['overflow', 'truncated_input', 'cut_off']);
const MAX_SPLITS = { overflow: 6, other: 2 };

type Pass = Conversation<PassAnswer>;

export interface Judge extends Investigator {
  prompter: Prompter;
}

/** What came of judging `unit`. With a `failure`, the claims are those made before it. */
export interface Judged extends Omit<Pass, 'answers'>, Pick<PassAnswer, 'summary' | 'readFirst'> {
  unit: Unit;
  context: UnitContext;
  claims: Claim[];
  conflicts: RuleConflict[];
}

const runPass = (judge: Judge, prompt: Prompt): Promise<Pass> => converse(judge, { name: 'review', ...prompt });

/** A model that only ever asks for the same things again has not concluded, though it was told them. */
function stillAsked({ answers, readings, unanswered, failure }: Pass): Pass['unanswered'] {
  const last = answers.at(-1);
  if (!last || failure || unanswered.length > 0 || readings.length === 0) return unanswered;
  return last.findings.length === 0 && !last.summary.trim() ? last.lookups : [];
}

function combine(unit: Unit, context: UnitContext, passes: Pass[]): Judged {
  const newestFirst = passes.flatMap(({ answers }) => answers.toReversed());
  return {
    unit,
    context,
    claims: passes.flatMap(({ answers }) => standingClaims(answers)),
    conflicts: newestFirst.flatMap(({ ruleConflicts = [] }) => ruleConflicts),
    summary: newestFirst.find(({ summary }) => summary.trim())?.summary ?? '',
    readFirst: newestFirst.find(({ readFirst }) => readFirst.length > 0)?.readFirst ?? [],
    readings: passes.flatMap(({ readings }) => readings),
    unanswered: passes.flatMap(stillAsked),
    failure: passes.find(({ failure }) => failure)?.failure ?? null,
  };
}

/** Each role apart, then a pass that hunts for what they missed. No pass can weaken another's findings. */
async function judgeThoroughly(judge: Judge, unit: Unit, context: UnitContext): Promise<Judged> {
  const { prompter, material } = judge;
  const roles = prompter.rolesOf(unit);
  const passes = await Promise.all(roles.map((role) => runPass(judge, prompter.promptFor(unit, [role], context))));
  const first = combine(unit, context, passes);
  if (first.failure) return first;

  const { system, user, ...rest } = prompter.promptFor(unit, roles, context);
  const earlier = first.claims.map(
    ({ path, line, title, scenario }) => `- ${nameOf(path)}:${line}\n${quoted(`${title}\n${scenario}`)}`,
  );
  const second = await runPass(judge, {
    system: joinSections([system, SECOND_LOOK]),
    user: joinSections([
      user,
      section('Sibling files', await siblingsOf(material, unit)),
      section('Earlier findings', earlier.join('\n') || 'None.'),
    ]),
    ...rest,
  });
  return combine(unit, context, [...passes, second]);
}

/** One result, or several when the unit had to be cut to fit the model. */
export async function judgeUnit(judge: Judge, unit: Unit, splits = 0): Promise<Judged[]> {
  const { prompter, material } = judge;
  const context = prompter.gathering.contextOf(unit, 1 / (splits + 1));
  const judged =
    material.depth === 'thorough'
      ? await judgeThoroughly(judge, unit, context)
      : combine(unit, context, [await runPass(judge, prompter.promptFor(unit, prompter.rolesOf(unit), context))]);

  const failure = judged.failure?.failure;
  // An overflow at once costs nothing, whereas cut-off answers and earlier rounds are paid for.
  const allowed = failure === 'overflow' && judged.readings.length === 0 ? MAX_SPLITS.overflow : MAX_SPLITS.other;
  if (!failure || !TOO_BIG.has(failure) || splits >= allowed) return [judged];
  const canShrinkContext = failure !== 'cut_off' && context.shown.length + context.leads.length > 0;
  const smaller = halve(unit) ?? (canShrinkContext ? [unit] : null);
  if (!smaller) return [judged];
  const parts = (await Promise.all(smaller.map((part) => judgeUnit(judge, part, splits + 1)))).flat();
  // The smaller conversations never saw what this one stated, so they cannot have withdrawn it.
  return judged.claims.length > 0 ? [...parts, { ...judged, failure: null, summary: '', readFirst: [] }] : parts;
}
