// Code as a bag of words and operators, which survives reformatting and changes of naming style.
import { isImportLine } from '../../code/languages/index.ts';
import { MAX_LINE } from '../../code/source.ts';

const TOKEN = /\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{Lo}+|\d+|[<>!=]=+|&&|\|\||\?[.?]|[-=]>|[-+*/%<>!]/gu;
const TRAILING_COMMENT = /(?<=\S) +(?:#|\/\/) .*/;
const COMMENT = /^\s*(?:\/\/|\/\*|\*(?:\s|\/|$)|#(?:\s|$)|--\s|<!--)/;

export function tokensOf(line: string): string[] {
  const code = line.slice(0, MAX_LINE).replace(TRAILING_COMMENT, '');
  return (code.match(TOKEN) ?? []).map((token) => token.toLowerCase());
}

/** What formatters change: spacing, the style of quotes, and separators. */
const LAYOUT = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\s'"`,;]/.test(String.fromCharCode(code))));

/** Without its layout. On a whole file, this loop takes a tenth of the time of a regular expression. */
export function flatten(text: string | Buffer): Buffer {
  const bytes = Buffer.from(text);
  let length = 0;
  for (let i = 0; i < bytes.length; i++) {
    const byte = bytes[i] as number;
    if (byte > 127 || !LAYOUT[byte]) bytes[length++] = byte;
  }
  return bytes.subarray(0, length);
}

export const isComment = (line: string): boolean => COMMENT.test(line);

/** Whether a line does something, unlike a comment, an import or a closing bracket. */
export function isLogic(line: string): boolean {
  return /[\p{L}\d]/u.test(line) && line.trim() !== 'end' && !isComment(line) && !isImportLine(line);
}

/** The lines of `lines` that `others` has no copy left for. */
export function without(lines: string[], others: string[]): string[] {
  // Two versions of a file mostly begin and end alike.
  const most = Math.min(lines.length, others.length);
  let [head, tail] = [0, 0];
  while (head < most && lines[head] === others[head]) head++;
  while (head + tail < most && lines.at(-1 - tail) === others.at(-1 - tail)) tail++;
  const spare = new Map<string, number>();
  for (const line of others.slice(head, others.length - tail)) spare.set(line, (spare.get(line) ?? 0) + 1);
  return lines.slice(head, lines.length - tail).filter((line) => {
    const copies = spare.get(line) ?? 0;
    spare.set(line, copies - 1);
    return copies <= 0;
  });
}
