// Parsing happens in worker threads, so that no file can stall the event loop.
import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import type { Tinypool } from 'tinypool';
import { sumOf } from './collections.ts';
import { Skipped } from './limits.ts';
import { packagePath } from './package.ts';

const MAX_THREADS = Math.min(2, availableParallelism());
/** How long the second thread keeps its memory with nothing to do. */
const IDLE_MS = 5000;
/** Less text than this is read in about a second at worst, and mostly faster than a thread could be handed it. */
const LONG_TEXT = 1_000_000;
const LONG_TEXT_MS = 60_000;

/** Calls the default export of a built `module`. Past `timeoutMs` it rejects, and the thread is replaced. */
export type Run = <Result>(module: string, task: unknown, timeoutMs: number) => Promise<Result>;

/** A task waits here rather than in the pool, so that its time cap counts only its own work. */
const turns = pLimit(1);
let pool: Tinypool | undefined;

async function openPool(): Promise<Tinypool> {
  const { Tinypool } = await import('tinypool');
  return (pool ??= new Tinypool({
    minThreads: 1,
    maxThreads: MAX_THREADS,
    idleTimeout: IDLE_MS,
    // A thread that waits on atomics never runs the finalisers that free syntax trees.
    useAtomics: false,
    execArgv: [],
  }));
}

const runNow: Run = async <Result>(module: string, task: unknown, timeoutMs: number) => {
  const threads = await openPool();
  const timeout = new AbortController();
  // After a stall of the event loop, timers run before messages. An answer that came in time must be read first.
  const timer = setTimeout(() => setImmediate(() => timeout.abort()), timeoutMs);
  try {
    const options = { filename: packagePath(module), signal: timeout.signal };
    return await (threads.run(task, options) as Promise<Result>);
  } catch (error) {
    throw timeout.signal.aborted ? new Skipped('timed_out') : error;
  } finally {
    clearTimeout(timer);
  }
};

/** Lends `work` a thread when one is free. A second is started only for a backlog, and used for as long as it lives. */
export function withThread<Result>(work: (run: Run) => Promise<Result>, hasBacklog = false): Promise<Result> {
  turns.concurrency = hasBacklog ? MAX_THREADS : Math.max(1, pool?.threads.length ?? 1);
  return turns(work, runNow);
}

export const runInWorker: Run = (module, task, timeoutMs) => withThread((run) => run(module, task, timeoutMs));

/** Calls `reader`, which the built `module` exports: in a worker thread when the `texts` that it reads are long. */
export async function readAside<Args extends unknown[], Result>(
  module: string,
  texts: string[],
  reader: (...args: Args) => Result,
  ...args: Args
): Promise<Result> {
  if (sumOf(texts, ({ length }) => length) < LONG_TEXT) return reader(...args);
  // The bundle numbers a name that two modules share.
  const name = reader.name.replace(/\$\d+$/, '');
  return runInWorker('dist/pool-worker.js', { file: packagePath(module), name, args }, LONG_TEXT_MS);
}
