// What a reviewing pass answers with. The system prompt explains each field.
import { z } from 'zod';
import { groupBy } from '../../collections.ts';
import { Category, Evidence, Harm } from '../../report/schema.ts';
import { squeeze } from '../../text/text.ts';
import { Lookup } from '../investigate/lookup.ts';
import { areListedApart, likeness } from '../verify/likeness.ts';

export const Citation = z.object({ kind: Evidence.shape.kind, path: z.string(), line: z.number(), quote: z.string() });

/** A finding as the model states it, not yet verified. */
export const Claim = z.object({
  title: z.string(),
  evidence: z.array(Citation),
  scenario: z.string(),
  path: z.string(),
  line: z.number(),
  category: Category,
  rule: z.string().nullable(),
  pattern: z.string(),
  harm: Harm.nullable(),
  level: z.enum(['must_fix', 'should_fix', 'question']),
  confidence: z.number(),
  fix: z.string(),
  doneWhen: z.string(),
});

export const Pointer = z.object({ path: z.string(), line: z.number(), why: z.string() });
export const RuleConflict = z.object({ path: z.string(), quote: z.string(), canonicalQuote: z.string() });

export const PassAnswer = z.object({
  lookups: z.array(Lookup),
  findings: z.array(Claim),
  withdrawn: z.array(z.string()),
  summary: z.string(),
  readFirst: z.array(Pointer),
});

/** Asked for only where an instruction file could contradict the team's rules. */
export const AnswerWithConflicts = PassAnswer.extend({ ruleConflicts: z.array(RuleConflict) });

export type Citation = z.infer<typeof Citation>;
export type Claim = z.infer<typeof Claim>;
export type Pointer = z.infer<typeof Pointer>;
export type RuleConflict = z.infer<typeof RuleConflict>;
export type PassAnswer = z.infer<typeof PassAnswer> & { ruleConflicts?: RuleConflict[] };

const NEAR_LINES = 3;

const plain = (title: string): string => squeeze(title).toLowerCase();

/** A title or a slug may stand for two defects, so the place and the words must both agree. */
function restates(later: Claim, earlier: Claim): boolean {
  const hasSameCause = later.evidence.length > 0 && later.evidence[0]?.quote === earlier.evidence[0]?.quote;
  const isSameLine = later.line === earlier.line || (hasSameCause && Math.abs(later.line - earlier.line) <= NEAR_LINES);
  return later.path === earlier.path && isSameLine && likeness(later, earlier) > 0 && !areListedApart(later, earlier);
}

const inDoubt = (claim: Claim): Claim => (claim.level === 'must_fix' ? { ...claim, level: 'question' } : claim);

/** What stands after a conversation's answers. A claim ends only by being restated or withdrawn, never by silence. */
export function standingClaims(answers: PassAnswer[]): Claim[] {
  return answers.reduce<Claim[]>((earlier, { findings, withdrawn }) => {
    const ended = new Set(withdrawn.map(plain));
    const open = earlier.filter((claim) => !findings.some((later) => restates(later, claim)));
    const kept = [...groupBy(open, ({ title }) => plain(title))].flatMap(([title, namesakes]) => {
      if (!ended.has(title)) return namesakes;
      // A title that several bear does not say which of them is withdrawn.
      return namesakes.length > 1 ? namesakes.map(inDoubt) : [];
    });
    return [...kept, ...findings];
  }, []);
}
