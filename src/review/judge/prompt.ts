import type { z } from 'zod';
import { failureKeys } from '../../context/ci-excerpts.ts';
import { formatSnippets } from '../../context/format.ts';
import { Role } from '../../report/schema.ts';
import { hashOf } from '../../text/text.ts';
import type { Hit } from '../investigate/lookup.ts';
import type { Material } from '../material.ts';
import { AnswerWithConflicts, PassAnswer } from './answer.ts';
import { formatChange } from './diff.ts';
import { ACCOUNTS, FOCUS, REVIEWER, RULE_CONFLICTS, WRITE_IN } from './instructions.ts';
import { formatLeads } from './leads.ts';
import { ROLE_BRIEFS, rolesFor } from './roles.ts';
import { circumstancesOf, intentOf, joinSections, quoted, section, standardFor } from './sections.ts';
import { Gathering, type UnitContext } from './unit-context.ts';
import { filesOf, type Piece, type Unit } from './units.ts';

export interface Prompt {
  system: string;
  user: string;
  schema: z.ZodType<PassAnswer>;
  /** The lines of code in `user`. */
  shown: Hit[];
}

/** The code that a unit's prompt holds. */
export function codeOf(
  { edited }: Material,
  { diffs, shown, leads }: Pick<UnitContext, 'diffs' | 'shown' | 'leads'>,
): string {
  return joinSections([
    section('The change', formatChange(diffs, edited)),
    section('Beyond the diff', formatSnippets(shown)),
    section('Leads: code elsewhere that is tied to the change, to look up where it matters', formatLeads(leads)),
  ]);
}

/** Writes the prompts of one review. */
export class Prompter {
  readonly gathering: Gathering;
  readonly #intent: string;

  constructor(readonly material: Material) {
    this.gathering = new Gathering(material);
    this.#intent = joinSections([intentOf(material), section('Focus', quoted(material.focus ?? ''))]);
  }

  rolesOf(unit: Unit): Role[] {
    const roles = new Set(unit.flatMap(({ file }) => rolesFor(this.material, file)));
    return Role.options.filter((role) => roles.has(role));
  }

  /** The most stable text comes first, for prompt caching. */
  promptFor(unit: Unit, roles: Role[], context: UnitContext): Prompt {
    const paths = filesOf(unit).map(({ path }) => path);
    return {
      system: this.#systemFor(unit, roles),
      user: joinSections([this.#intent, circumstancesOf(this.material, paths), codeOf(this.material, context)]),
      schema: this.#canConflict(unit) ? AnswerWithConflicts : PassAnswer,
      shown: context.lines,
    };
  }

  /** The hash of what bears on a piece. It holds no line numbers, so a rebase that only moves lines keeps it. */
  keyOf(piece: Piece, modelId: string): string {
    const { file, lines } = piece;
    const { depth, edited, failures, rules } = this.material;
    const excerpts = this.gathering.snippetsOf([piece]).map((snippet) => {
      if (snippet.type === 'code') return [snippet.path, snippet.lines];
      return snippet.type === 'commit' ? [snippet.subject, snippet.body] : snippet.text;
    });
    // A user that the change itself edits is judged with its own file.
    const leads = this.gathering
      .declarationsOf([piece])
      .flatMap((declaration) => declaration.leads.filter(({ changed }) => !changed));
    return hashOf(
      modelId,
      depth,
      rules.config.context,
      this.#systemFor([piece], this.rolesOf([piece])),
      this.#intent,
      [file.path, file.oldPath, file.status, ...file.account],
      lines.map(({ kind, text }) => [kind, text]),
      edited.get(file.path)?.map((code) => code.lines),
      excerpts,
      leads.map(({ relation, path, within, text }) => [relation, path, within, text]),
      failureKeys(failures, file.path),
    );
  }

  #canConflict(unit: Unit): boolean {
    const { canonical, instructions } = this.material.guidance;
    return canonical !== null && instructions.some(({ paths }) => unit.some(({ file }) => paths.has(file.path)));
  }

  #systemFor(unit: Unit, roles: Role[]): string {
    const paths = filesOf(unit).map(({ path }) => path);
    return joinSections([
      REVIEWER,
      this.#canConflict(unit) && RULE_CONFLICTS,
      unit.some(({ file }) => file.account.length > 0) && ACCOUNTS,
      this.material.focus && FOCUS,
      WRITE_IN[this.material.language],
      standardFor(this.material, paths, roles),
      section('Your roles', roles.map((role) => `- ${role}: ${ROLE_BRIEFS[role]}`).join('\n')),
    ]);
  }
}
