// The parts of a prompt. Every line of untrusted text carries a prefix, so none can pose as a heading.
import type { DiffLine } from '../../git/patch.ts';
import { inScope } from '../../rules/memory.ts';
import { clip, splitLines } from '../../text/text.ts';
import type { Material } from '../material.ts';
import { hasExpired } from '../remember/expiry.ts';

const MAX_TEXT = 12_000;
/** Shared among the commits, since a lone commit's message is often the whole account of a change. */
const MESSAGES_TEXT = 1500;
const MAX_LISTED = 30;
const SIGNS = { added: '+', removed: '-', context: ' ' } as const;

export const joinSections = (sections: (string | false | null | undefined)[]): string =>
  sections.filter(Boolean).join('\n\n');

export const section = (heading: string, body: string): string => body && `# ${heading}\n${body}`;

/** A path or a name on one line, whatever it holds. */
export const nameOf = (text: string): string => (/[\p{Cc}\p{Zl}\p{Zp}]/u.test(text) ? JSON.stringify(text) : text);

/** The first few names, and how many more there are. */
export function listed(names: string[]): string {
  const more = names.length > MAX_LISTED ? `, and ${names.length - MAX_LISTED} more` : '';
  return names.slice(0, MAX_LISTED).map(nameOf).join(', ') + more;
}

export function quoted(text: string): string {
  return clip(text.trim(), MAX_TEXT)
    .split(/\r\n?|\n/)
    .filter((line) => line.trim())
    .map((line) => `> ${line}`)
    .join('\n');
}

export const formatDiffLine = ({ kind, newLine, text }: DiffLine): string =>
  `${kind === 'removed' ? '' : newLine} ${SIGNS[kind]}${text}`;

export function formatDiff(lines: DiffLine[]): string {
  return lines
    .map((line, index) => {
      const before = lines[index - 1];
      return `${before && line.newLine > before.newLine + 1 ? '…\n' : ''}${formatDiffLine(line)}`;
    })
    .join('\n');
}

/** The lines of `text` within `radius` of `line`, numbered. */
export function formatExcerpt(path: string, text: string, line: number, radius: number): string {
  const start = Math.max(0, line - 1 - radius);
  const lines = splitLines(text).slice(start, start + 2 * radius + 1);
  return `## ${nameOf(path)}\n${lines.map((row, index) => `${start + index + 1}  ${clip(row, 400)}`).join('\n')}`;
}

/** The team's standard for these files, all of it from the base's tip. */
export function standardFor({ guidance, rules, today }: Material, paths: string[], roles: string[]): string {
  const applies = (item: { paths: ReadonlySet<string> }) => paths.some((path) => item.paths.has(path));
  const remembered = rules.memory.filter(
    (entry) => !hasExpired(entry, today) && !entry.fingerprint && paths.some((path) => inScope(entry, path)),
  );
  const blocking = rules.config.blocking.join(', ');
  return joinSections([
    section("The team's rules (.assay/rules.md)", guidance.canonical?.trim() ?? ''),
    blocking && `Blocking rule ids: ${blocking}\nA breach of one is must_fix, however low its harm.`,
    ...guidance.instructions.filter(applies).map(({ path, text }) => section(`Instructions (${path})`, text.trim())),
    ...guidance.skills
      .filter((skill) => applies(skill) && roles.includes(skill.role))
      .map(({ id, body }) => section(`Skill ${id}`, body.trim())),
    section(
      'What the team has already decided; do not raise it again',
      remembered.map(({ kind, scope, reason }) => `- ${kind} (${scope.join(', ')}): ${reason}`).join('\n'),
    ),
  ]);
}

/** What the change is for. */
export function intentOf({ facts, plan }: Material): string {
  return joinSections([
    section('Title and description', quoted(`${facts.title ?? ''}\n${facts.description ?? ''}`)),
    ...facts.issues.map(
      (issue) => issue.state === 'read' && section(`Issue ${issue.reference}`, quoted(`${issue.title}\n${issue.body}`)),
    ),
    plan && section(`Plan (${nameOf(plan.path)}; cite it as description)`, quoted(plan.text)),
  ]);
}

/** What every push alters. It informs the model, and only the gist of a failure enters the hashes. */
export function circumstancesOf({ change, failures }: Material, paths: string[]): string {
  const others = change.files.map(({ path }) => path).filter((path) => !paths.includes(path));
  const each = Math.max(400, Math.floor(MESSAGES_TEXT / change.commits.length));
  const messages = new Set(change.commits.map(({ subject, body }) => clip(`${subject}\n${body}`, each)));
  return joinSections([
    section('Commit messages', quoted([...messages].slice(0, 15).reverse().join('\n'))),
    section('Also changed, and reviewed apart', listed(others)),
    ...failures.map(({ check, text, tied }) =>
      section(
        `Failed check ${nameOf(check)} (${tied ? 'names a changed file' : 'not tied to this change'})`,
        quoted(text),
      ),
    ),
  ]);
}
