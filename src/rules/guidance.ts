// What the model is told about how to judge these files.
import { compareText, groupBy } from '../collections.ts';
import type { ChangedFile } from '../git/diff.ts';
import type { Level, Notice, Role, SkillChoice } from '../report/schema.ts';
import { fitReadings } from './instructions.ts';
import type { Rules } from './load.ts';
import { type EditedLines, maxLevelOf, namesOf, type Selection, selectSkills } from './select-skills.ts';

/** Each `paths` lists the changed files that the text applies to. */
export interface Guidance {
  canonical: string | null;
  skills: { id: string; role: Role; maxLevel: Level; body: string; paths: ReadonlySet<string> }[];
  /** From the root down, so that the nearest to the code comes last. */
  instructions: { path: string; text: string; paths: ReadonlySet<string> }[];
  choices: SkillChoice[];
  notices: Notice[];
}

function selectInstructions(rules: Rules, files: readonly ChangedFile[], chosen: Selection[]) {
  const ofSkills = chosen.flatMap(({ skill, paths }) => {
    const reading = rules.skillReadings.get(skill);
    return reading ? [{ reading, paths: new Set(paths) }] : [];
  });
  const fitted = files.map((file) => ({
    path: file.path,
    ...fitReadings([
      ...ofSkills.filter(({ paths }) => paths.has(file.path)).map(({ reading }) => reading),
      ...rules.instructions.filter(({ appliesTo }) => namesOf(file).some(appliesTo)),
    ]),
  }));
  const uses = fitted.flatMap(({ path, shown }) => shown.map((document) => ({ document, path })));
  const depthOf = (path: string) => path.split('/').length;
  // One document can be shown whole as an import for some files, and clipped as a link for others.
  const instructions = [...groupBy(uses, ({ document }) => `${document.tokens} ${document.path}`).values()]
    .flatMap((group) =>
      group
        .slice(0, 1)
        .map(({ document: { path, text } }) => ({ path, text, paths: new Set(group.map((use) => use.path)) })),
    )
    .sort((a, b) => depthOf(a.path) - depthOf(b.path) || compareText(a.path, b.path));
  return { instructions, cut: [...new Set(fitted.flatMap(({ cut }) => cut))].sort() };
}

export function selectGuidance(rules: Rules, files: readonly ChangedFile[], edited: EditedLines): Guidance {
  const readable = files.filter(({ skipped }) => !skipped);
  const selections = selectSkills(rules, readable, edited);
  const chosen = selections.filter(({ choice }) => choice.chosen);
  const { instructions, cut } = selectInstructions(rules, readable, chosen);
  const notices: Notice[] = rules.warnings.map((warning) => ({ kind: 'instructions_problem', ...warning }));
  notices.push(...rules.refusals);
  if (cut.length > 0) notices.push({ kind: 'instructions_cut', paths: cut });
  return {
    canonical: rules.canonical,
    skills: chosen.map(({ skill, paths }) => ({
      id: skill.id,
      role: skill.role,
      maxLevel: maxLevelOf(skill, rules),
      body: skill.body,
      paths: new Set(paths),
    })),
    instructions,
    choices: selections.map(({ choice }) => choice),
    notices,
  };
}
