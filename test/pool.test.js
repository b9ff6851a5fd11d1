import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { runInWorker } from '../src/pool.ts';

const TASK = 'test/support/answer-then-wake.js';
const CAP_MS = 200;
const newFlag = () => new Int32Array(new SharedArrayBuffer(4));

test('an answer that came while the event loop was stalled is not taken for a time-out', async () => {
  await runInWorker(TASK, newFlag(), 60_000);
  const flag = newFlag();
  const answer = runInWorker(TASK, flag, CAP_MS);
  // From this phase of the loop, timers come next and messages after them.
  await nextTurn();
  Atomics.wait(flag, 0, 0, 60_000);
  Atomics.wait(flag, 0, 1, CAP_MS);
  expect(await answer).toBe('answered');
});
