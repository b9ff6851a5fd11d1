// What a model may ask to see, and what comes of asking.
import { z } from 'zod';
import { LookupKind, type Report } from '../../report/schema.ts';
import { clip, squeeze } from '../../text/text.ts';

export const Lookup = z.object({
  why: z.string(),
  kind: LookupKind,
  name: z.string(),
  path: z.string(),
  line: z.number().nullable(),
  endLine: z.number().nullable(),
});
export type Lookup = z.infer<typeof Lookup>;

/** For the system text of any conversation with lookups. */
export const LOOKUP_KINDS = `lookups are answered from the repository in the next turn. why: the suspicion, in a few words. Leave the fields that a kind does not use empty. Every line that you read is paid for: ask for one function, a search or the twenty lines that matter, not a wide range. Kinds:
- definition, uses: of name (total or Cart.total); path, if known, is the file that declares it.
- read: the function around path and line, or the range to endLine. read_base: the same before the change, by today's line numbers.
- search: name is a POSIX extended regular expression (no \\d); path narrows it to a folder or file.
- list: the folder at path. history: the commits behind path, line to endLine.`;

export interface Excerpt {
  path: string;
  /** The declaration that it shows, or shows a part of. */
  title: string;
  /** The lines of all that `title` names, such as `10-40`. */
  extent: string;
  /** The number of its first line. Null at the base, whose numbers would be taken for the head's. */
  start: number | null;
  lines: string[];
}

export interface Hit {
  path: string;
  line: number;
  text: string;
  /** The enclosing declaration, where it is known. */
  within?: string;
}

/** `hits` are all that were found, best first, however few are shown. */
export interface Found {
  excerpts?: Excerpt[];
  hits?: Hit[];
  note?: string;
}

export const MAX_FIELD = 300;

const lineNumber = (line: number | null) => (line !== null && line >= 1 ? Math.min(Math.trunc(line), 2 ** 31) : null);

/** Bounded, on one line each, and with the path as git spells it. */
export function tidied({ why, kind, name, path, line, endLine }: Lookup): Lookup {
  const field = (text: string) => text.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, ' ').slice(0, MAX_FIELD);
  return {
    why: clip(squeeze(why), MAX_FIELD),
    kind,
    name: kind === 'search' ? field(name) : field(name).trim(),
    path: field(path)
      .trim()
      .replace(/^\.?\/|^\.$|\/$/g, ''),
    line: lineNumber(line),
    endLine: lineNumber(endLine),
  };
}

/** Two lookups with the same record ask for the same thing. */
export function recordOf({ kind, name, path, line, endLine }: Lookup): Report['context']['lookups'][number] {
  const place = line ? `${path}:${line}${endLine ? `-${endLine}` : ''}` : path;
  return { kind, subject: [name, place].filter(Boolean).join(' ') };
}

export const headingOf = (lookup: Lookup): string => `${lookup.kind} ${recordOf(lookup).subject}`;
