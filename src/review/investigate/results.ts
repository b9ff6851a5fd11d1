// Writes what lookups found, without paying again for lines that the conversation already holds.
import { groupBy } from '../../collections.ts';
import { numberedLines } from '../../context/format.ts';
import { clip, squeeze } from '../../text/text.ts';
import { nameOf } from '../judge/sections.ts';
import type { Sources } from '../verify/sources.ts';
import { type Excerpt, type Found, type Hit, headingOf, type Lookup } from './lookup.ts';

const HITS_SHOWN = 16;
/** So that one file's many hits do not hide the other files. */
const HITS_A_FILE = 4;
const FILES_NAMED = 8;
const MAX_HIT = 160;
/** A shorter run reads better repeated. */
const SHORTEST_SKIP = 5;

const keyOf = ({ path, line, text }: Hit): string => `${line} ${path} ${squeeze(text)}`;

export class ResultWriter {
  readonly #seen: Set<string>;

  /** `shown` are the lines of the opening prompt. */
  constructor(
    private readonly sources: Sources,
    shown: Hit[],
  ) {
    this.#seen = new Set(shown.map(keyOf));
  }

  async write(lookup: Lookup, { excerpts = [], hits, note }: Found): Promise<string> {
    const parts = [note, ...excerpts.map((excerpt) => this.#excerpt(excerpt)), hits && (await this.#hits(hits))];
    const text = parts.filter(Boolean).join('\n');
    // The heading names the file already.
    const repeated = `File ${nameOf(lookup.path)}\n`;
    return `## ${headingOf(lookup)}\n${text.startsWith(repeated) ? text.slice(repeated.length) : text}`;
  }

  #excerpt({ path, title, extent, start, lines }: Excerpt): string {
    const rows = lines.map((text, index) => ({ path, line: (start ?? 0) + index, text }));
    const heading = `File ${nameOf(path)}${title && `, ${title}`}${extent && ` (${extent})`}`;
    if (start === null) return [heading, ...numberedLines(rows.map(({ text }) => ({ text })))].join('\n');

    const runs: { isSeen: boolean; rows: Hit[] }[] = [];
    for (const row of rows.filter(({ text }) => text.trim())) {
      const isSeen = this.#seen.has(keyOf(row));
      if (runs.at(-1)?.isSeen !== isSeen) runs.push({ isSeen, rows: [] });
      runs.at(-1)?.rows.push(row);
      this.#seen.add(keyOf(row));
    }
    const kept = runs.flatMap<Hit | string>(({ isSeen, rows: run }) =>
      isSeen && run.length >= SHORTEST_SKIP ? `(${run[0]?.line}-${run.at(-1)?.line} are shown above)` : run,
    );
    return [heading, ...numberedLines(kept)].join('\n');
  }

  async #hits(all: Hit[]): Promise<string> {
    if (all.length === 0) return 'Nothing was found.';
    const unseen = all.filter((hit) => !this.#seen.has(keyOf(hit)));
    const files = [...groupBy(unseen, ({ path }) => path).values()];
    const byShare = [
      ...files.flatMap((hits) => hits.slice(0, HITS_A_FILE)),
      ...files.flatMap((hits) => hits.slice(HITS_A_FILE)),
    ];
    const listed = [...groupBy(byShare.slice(0, HITS_SHOWN), ({ path }) => path)];
    const others = [...groupBy(byShare.slice(HITS_SHOWN), ({ path }) => path)];
    const named = others.slice(0, FILES_NAMED).map(([path, hits]) => `${nameOf(path)} (${hits.length})`);
    const rest = others.length > FILES_NAMED ? `, and ${others.length - FILES_NAMED} more files` : '';
    return [
      ...(await Promise.all(listed.map(([path, hits]) => this.#hitsIn(path, hits)))),
      unseen.length < all.length &&
        `${all.length - unseen.length} of the ${all.length} found are in lines shown above.`,
      others.length > 0 && `Left out: ${named.join(', ')}${rest}.`,
    ]
      .filter(Boolean)
      .join('\n');
  }

  /** The text comes from the redacted file: one line alone does not show that it is part of a private key. */
  async #hitsIn(path: string, hits: Hit[]): Promise<string> {
    const file = await this.sources.open(this.sources.change.merge.revision, path);
    const rows = hits
      .toSorted((a, b) => a.line - b.line)
      .map(
        ({ line, within }) =>
          `${line}${within ? ` in ${squeeze(within)}` : ''}|${clip(file?.lineAt(line) ?? '', MAX_HIT)}`,
      );
    return [`File ${nameOf(path)}`, ...rows].join('\n');
  }
}
