// One step back in time: what a line was in the version of its file before. A line is known by its text, not its place.
import { decode, splitLines } from '../../text/text.ts';
import { flatten, tokensOf, without } from './tokens.ts';

/** Kept as bytes, since most versions are only searched, and decoding would cost more than that. */
export class Version {
  #lines: string[] | undefined;
  #flat: Buffer | undefined;

  constructor(readonly bytes: Buffer) {}

  get lines(): string[] {
    return (this.#lines ??= splitLines(decode(this.bytes)));
  }

  count(text: string): number {
    let count = 0;
    for (let at = this.bytes.indexOf(text); at >= 0 && count < MAX_COPIES; at = this.bytes.indexOf(text, at + 1))
      count++;
    return count;
  }

  /** Whatever its layout. */
  holds(text: string): boolean {
    return this.bytes.includes(text) || (this.#flat ??= flatten(this.bytes)).includes(flatten(text));
  }
}

export interface Line {
  /** Trimmed. */
  text: string;
  /** The line, with as many above it as tell it from its copies. */
  passage: string;
  /** Where the passage was last seen. Most commits leave it near there, which spares searching the whole file. */
  at: number;
}

const MAX_COPIES = 50;
const MAX_PASSAGE_LINES = 8;
const NEAR_BYTES = 2000;
const MAX_COMPARED = 300;

export function lineAt(version: Version, index: number): Line {
  const text = version.lines[index]?.trim() ?? '';
  const ending = version.bytes.includes('\r\n') ? '\r\n' : '\n';
  let passage = text;
  for (let above = 1; above <= Math.min(index, MAX_PASSAGE_LINES) && version.count(passage) > 1; above++) {
    passage = version.lines
      .slice(index - above, index + 1)
      .join(ending)
      .trim();
  }
  return { text, passage, at: 0 };
}

/** The line itself when `before` had it, or else the one that was rewritten into it. Null when it is new. */
export function earlierLine(line: Line, before: Version, after: Version): Line | null {
  const { text, passage } = line;
  const near = before.bytes.indexOf(passage, Math.max(0, line.at - NEAR_BYTES));
  line.at = near >= 0 ? near : before.bytes.indexOf(passage);
  if (line.at >= 0) return line;
  const copies = before.count(text);
  if (copies > 0 ? copies >= after.count(text) : before.holds(text)) return line;
  // A rewrite keeps most of a line's words.
  const tokens = new Set(tokensOf(text));
  const [best] = without(before.lines, after.lines)
    .slice(0, MAX_COMPARED)
    .map((old) => {
      const theirs = new Set(tokensOf(old));
      const shared = [...theirs].filter((token) => tokens.has(token)).length;
      return { old, likeness: (2 * shared) / (tokens.size + theirs.size) };
    })
    .filter(({ likeness }) => 2 * likeness >= 1)
    .sort((a, b) => b.likeness - a.likeness);
  return best ? lineAt(before, before.lines.indexOf(best.old)) : null;
}

/** Whether the line changed places with a neighbour. */
export function wasReordered({ text, passage, at }: Line, before: Version, after: Version): boolean {
  const around = before.bytes.subarray(Math.max(0, at - 20), at + passage.length + 20);
  if (at < 0 || after.bytes.includes(around, Math.max(0, at - NEAR_BYTES))) return false;
  const [old = [], now = []] = [before, after].map(({ lines }) => {
    const index = lines.findIndex((other) => other.trim() === text);
    return [lines[index - 1], lines[index + 1]].map((other) => (index >= 0 && /\w/.test(other ?? '') ? other : null));
  });
  return Boolean((old[0] && old[0] === now[1]) || (old[1] && old[1] === now[0]));
}
