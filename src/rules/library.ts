// The skills that ship with Assay. The build reads their files, which took a seventh of a short review's CPU time.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { remembered } from '../collections.ts';
import { packagePath } from '../package.ts';
import { PRESETS } from './config.ts';
import { readSkill, type Skill, type SkillFields, skillOf } from './skill.ts';

const SHELVES = ['builtin', ...PRESETS] as const;
type Shelf = (typeof SHELVES)[number];

const shelves = new Map<Shelf, Skill[]>();

const folderOf = (shelf: Shelf) => packagePath(shelf === 'builtin' ? 'skills/builtin' : `skills/presets/${shelf}`);
const sourceOf = (shelf: Shelf, id: string) => `${folderOf(shelf)}/${id}/SKILL.md`;
const builtFileOf = (shelf: Shelf) => packagePath(`dist/rules/${shelf}.json`);
const idsOn = (shelf: Shelf) =>
  readdirSync(folderOf(shelf))
    .filter((name) => !name.includes('.'))
    .sort();

export function buildLibrary(): void {
  for (const shelf of SHELVES) {
    const paths = idsOn(shelf).map((id) => sourceOf(shelf, id));
    writeFileSync(builtFileOf(shelf), JSON.stringify(paths.map((path) => readSkill(path, readFileSync(path, 'utf8')))));
  }
}

function skillsOn(shelf: Shelf): Skill[] {
  return remembered(shelves, shelf, () => {
    const built = JSON.parse(readFileSync(builtFileOf(shelf), 'utf8')) as SkillFields[];
    const origin = shelf === 'builtin' ? 'builtin' : 'preset';
    return built.map((fields) => skillOf(fields, sourceOf(shelf, fields.id), origin));
  });
}

/** The built-in skills, then those of `presets`. */
export function shippedSkills(presets: readonly (typeof PRESETS)[number][]): Skill[] {
  return (['builtin', ...new Set(presets)] as const).flatMap(skillsOn);
}

export function shippedSkillIds(): string[] {
  return SHELVES.flatMap(idsOn);
}

export function shelfOf(id: string): Shelf | undefined {
  return SHELVES.find((shelf) => idsOn(shelf).includes(id));
}
