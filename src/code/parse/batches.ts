// Files go to the parsing thread in batches. One at a time, it would idle whenever the event loop is busy.
import { remembered, sumOf } from '../../collections.ts';
import { type Run, runInWorker, withThread } from '../../pool.ts';
import type { ParseTask } from './worker.ts';

interface Job {
  task: ParseTask;
  resolve: (json: string) => void;
  reject: (error: unknown) => void;
}

const WORKER = 'dist/code/parse/worker.js';
const TIMEOUT_MS = 10_000;
const BATCH_LENGTH = 100_000;
/** Starting a second thread costs about as much as parsing this much text. */
const BACKLOG_LENGTH = 300_000;

/** Each review has a queue of its own and they take turns, so that slow files hold up only the review they are in. */
const queues = new Map<AbortSignal | undefined, Job[]>();
let backlog = 0;

const lengthOf = ({ task }: Job): number => task.text.length;

/** Rejects past the time cap. `review` is the signal that cancels the review which asks. */
export function parseInWorker(task: ParseTask, review?: AbortSignal): Promise<string> {
  return new Promise((resolve, reject) => {
    remembered(queues, review, () => []).push({ task, resolve, reject });
    backlog += task.text.length;
    void withThread(parseNext, backlog > BACKLOG_LENGTH);
  });
}

/** Starts the thread ahead of its first file. If it cannot start, that file will say why. */
export function startParser(): void {
  runInWorker(WORKER, [], TIMEOUT_MS).catch(() => {});
}

async function parseNext(run: Run): Promise<void> {
  const [next] = queues;
  if (!next) return;
  const [review, waiting] = next;
  let length = 0;
  const tooMany = waiting.findIndex((job) => (length += lengthOf(job)) > BATCH_LENGTH);
  const batch = waiting.splice(0, tooMany < 0 ? waiting.length : Math.max(1, tooMany));
  backlog -= sumOf(batch, lengthOf);
  queues.delete(review);
  if (waiting.length > 0) queues.set(review, waiting);
  if (review?.aborted) for (const { reject } of batch) reject(review.reason);
  else await parseBatch(batch, run);
}

/** When a batch fails, each of its files is tried alone, so that a bad file costs only itself. */
async function parseBatch(batch: Job[], run: Run): Promise<void> {
  try {
    const tasks = batch.map(({ task }) => task);
    const results = await run<string[]>(WORKER, tasks, TIMEOUT_MS);
    for (const [index, json] of results.entries()) batch[index]?.resolve(json);
  } catch (error) {
    if (batch.length === 1) batch[0]?.reject(error);
    else for (const job of batch) await parseBatch([job], run);
  }
}
