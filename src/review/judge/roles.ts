import { type ChangedFile, linesOf } from '../../git/diff.ts';
import { isLockFile, isManifest, isMigration, isProse, isSource, isTest, isWorkflow } from '../../git/file-kinds.ts';
import { Role } from '../../report/schema.ts';
import type { Material } from '../material.ts';

const SENSITIVE =
  /auth(?!or\b)|login|session|token|secret|passw|credential|permission|privilege|crypt|payment|billing|\bsql|\bexec|\beval\b|innerHTML|redirect|cookie/i;

export const isSensitive = (text: string): boolean => SENSITIVE.test(text);

export const ROLE_BRIEFS: Record<Role, string> = {
  'bug-hunter': 'wrong results, crashes, lost data, broken users, needless work on a hot path',
  'security-scanner': 'untrusted input in a query, command, path or page; missing access checks; exposed data',
  'test-gap': 'tests that cannot fail; risky changed behaviour that the tests you read would not catch',
  'dependency-reviewer': 'breaking or unpinned versions, doubtful new packages, a lock file that did not follow',
};

/** Every file is read for bugs and for security; the other roles follow from what it is and from its skills. */
export function rolesFor({ guidance }: Material, { path }: ChangedFile): Role[] {
  const roles = new Set<Role>(['bug-hunter', 'security-scanner']);
  if (isSource(path) && !isWorkflow(path)) roles.add('test-gap');
  if (isManifest(path) || isLockFile(path) || isWorkflow(path)) roles.add('dependency-reviewer');
  for (const skill of guidance.skills) if (skill.paths.has(path)) roles.add(skill.role);
  return Role.options.filter((role) => roles.has(role));
}

/** A coarse rank, so that the files that can do most harm are judged before a token cap is reached. */
export function riskOf({ rules }: Material, file: ChangedFile): number {
  const { path } = file;
  if (rules.isRuleFile(path) || isMigration(path) || isWorkflow(path)) return 3;
  if (isProse(path)) return 0;
  if (isTest(path)) return 1;
  const changed = [...linesOf(file, 'added'), ...linesOf(file, 'removed')];
  return isSensitive(path) || changed.some(({ text }) => isSensitive(text)) ? 3 : 2;
}
