// One SKILL.md in the Agent Skills format. Assay's own fields are in its `metadata`.
import { posix } from 'node:path';
import { distance } from 'fastest-levenshtein';
import { z } from 'zod';
import { Level, Role, type SkillChoice } from '../report/schema.ts';
import { choice, listOf, mappingOf, section, splitWords, text, typedGlobs } from './fields.ts';
import { type PathMatcher, pathMatcher } from './glob.ts';
import { type RuleProblem, RulesError } from './problem.ts';
import { asMessage, excerpt, reason, refusal, unknownName } from './reasons.ts';
import { type TriggerFinder, triggerFinder } from './triggers.ts';
import { mistakeIn } from './typed-globs.ts';
import { cleanText, splitFrontMatter, withoutKeys, YamlFile } from './yaml.ts';

const FILE_KINDS = ['code', 'test', 'migration', 'manifest', 'workflow', 'rules'] as const;
export type FileKind = (typeof FILE_KINDS)[number];

export interface Skill {
  id: string;
  origin: SkillChoice['origin'];
  /** Its SKILL.md: in its repository for a team's or shared skill, on disk for the others. */
  path: string;
  description: string;
  role: Role;
  maxLevel: Level;
  /** Empty for every kind. */
  kinds: FileKind[];
  matchesPath: PathMatcher;
  /** Null when any change to a matching file selects it. */
  findTrigger: TriggerFinder | null;
  body: string;
  /** What is probably not as it was meant, and does not stop a review. */
  warnings: RuleProblem[];
}

/** What a SKILL.md says, as plain data. */
export interface SkillFields extends Omit<Skill, 'origin' | 'path' | 'matchesPath' | 'findTrigger'> {
  globs: string[];
  triggers: string[];
}

const splitPhrases = (value: string) => value.split(/[,\n]/).filter((phrase) => phrase.trim());

const Routing = z.object({
  paths: typedGlobs.optional(),
  kinds: listOf(choice(FILE_KINDS), splitWords).default([]),
  triggers: listOf(text.max(200, refusal('triggerTooLong')), splitPhrases)
    .refine((list) => list.length <= 1000, refusal('tooManyTriggers'))
    .default([]),
  role: choice(Role.options).default('bug-hunter'),
  'max-level': choice(Level.options).default('must_fix'),
});
const ROUTING_KEYS = Object.keys(Routing.shape);

const isNear = (key: string, valid: string) => distance(key.toLowerCase(), valid) <= (valid.length > 5 ? 2 : 1);

/** Other tools keep their keys here too, so only a near miss of Assay's is refused. */
const Metadata = mappingOf(z.unknown())
  .superRefine((metadata, context) => {
    for (const [key, value] of Object.entries(metadata)) {
      const refuse = (message: string) => context.addIssue({ code: 'custom', path: [key], message });
      const meant = ROUTING_KEYS.filter((valid) => isNear(key, valid));
      if (meant.length === 0) continue;
      if (!meant.includes(key)) refuse(asMessage(unknownName('unknownKey', key, meant)));
      else if (typeof value === 'object') refuse(refusal('onlyText'));
    }
  })
  .prefault({})
  .transform((metadata): unknown => metadata)
  .pipe(Routing);

const FrontMatter = section({
  name: text.max(64, refusal('nameTooLong')).regex(/^[\p{Ll}\p{Lo}\d]+(?:-[\p{Ll}\p{Lo}\d]+)*$/u, refusal('nameForm')),
  description: text.max(1024, refusal('descriptionTooLong')),
  /** Claude Code's key, which means the same as Assay's. */
  paths: typedGlobs.default([]),
  metadata: Metadata,
});

const isForeign = (key: string) =>
  key !== '' && key !== 'paths' && !['name', 'description', 'metadata'].some((valid) => isNear(key, valid));

/** Other tools give these keys other meanings at the top level, so there they are neither read nor refused. */
function misplacedKeys(path: string, frontMatter: string): RuleProblem[] {
  const lines = frontMatter.split('\n');
  return ROUTING_KEYS.filter(isForeign).flatMap((key) => {
    const line = lines.findIndex((row) => row.startsWith(`${key}:`)) + 1;
    const isAlsoInPlace = lines.some((row) => row.startsWith(' ') && row.trimStart().startsWith(`${key}:`));
    return line > 0 && !isAlsoInPlace ? [{ path, line, cause: reason('misplacedKey', key) }] : [];
  });
}

/** `path` ends in `NAME/SKILL.md`. Throws `RulesError`. */
export function readSkill(path: string, source: string): SkillFields {
  const { frontMatter, body } = splitFrontMatter(cleanText(source));
  if (frontMatter === null) {
    throw new RulesError({ path, line: 1, cause: reason('noFrontMatter') });
  }
  const file = new YamlFile(path, withoutKeys(frontMatter, isForeign));
  const { name, description, paths, metadata } = file.read(FrontMatter, {});
  const folder = posix.basename(posix.dirname(path)).normalize();
  if (name !== folder)
    throw new RulesError(file.problemAt(['name'], { ...reason('nameDiffers', excerpt(folder)), field: 'name' }));
  const globs = metadata.paths ?? paths;
  const mistake = mistakeIn(globs);
  const warnings = misplacedKeys(path, frontMatter);
  if (mistake) {
    const keys = metadata.paths ? ['metadata', 'paths'] : ['paths'];
    warnings.push(file.problemAt(keys, { ...mistake, meanwhile: 'skillAppliesAlways' }));
  }
  return {
    id: name,
    description,
    role: metadata.role,
    maxLevel: metadata['max-level'],
    kinds: metadata.kinds,
    globs: mistake ? [] : globs,
    triggers: metadata.triggers,
    body: body || description,
    warnings,
  };
}

export function skillOf({ globs, triggers, ...fields }: SkillFields, path: string, origin: Skill['origin']): Skill {
  const findTrigger = triggers.length > 0 ? triggerFinder(triggers) : null;
  return { ...fields, origin, path, matchesPath: pathMatcher(globs, { all: true }), findTrigger };
}

export const parseSkill = (path: string, source: string, origin: Skill['origin']): Skill =>
  skillOf(readSkill(path, source), path, origin);
