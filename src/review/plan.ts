// What a review would send, worked out without sending it.
import { jsonSchemaOf } from '../model/schema.ts';
import type { Role } from '../report/schema.ts';
import { estimateTokens } from '../text/text.ts';
import { type Prompt, Prompter } from './judge/prompt.ts';
import type { UnitContext } from './judge/unit-context.ts';
import { filesOf, piecesOf, unitsOf } from './judge/units.ts';
import { changeUnder, gatherMaterial, type Material, type MaterialInputs } from './material.ts';

export interface PlannedUnit extends UnitContext {
  paths: string[];
  roles: Role[];
  prompt: Prompt;
  requests: number;
  /** Of all its requests, before any lookups. */
  promptTokens: number;
}

export async function planReview(inputs: MaterialInputs): Promise<{ material: Material; units: PlannedUnit[] }> {
  const material = await gatherMaterial(inputs, await changeUnder(inputs));
  const prompter = new Prompter(material);
  const units = unitsOf(material, piecesOf(material.change.files)).map((unit) => {
    const context = prompter.gathering.contextOf(unit);
    const roles = prompter.rolesOf(unit);
    const prompt = prompter.promptFor(unit, roles, context);
    const schema = JSON.stringify(jsonSchemaOf(prompt));
    const requests = material.depth === 'thorough' ? roles.length + 1 : 1;
    const promptTokens = requests * estimateTokens(prompt.system + prompt.user + schema);
    return { ...context, paths: filesOf(unit).map(({ path }) => path), roles, prompt, requests, promptTokens };
  });
  return { material, units };
}
