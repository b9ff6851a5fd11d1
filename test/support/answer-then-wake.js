// A task for a worker thread. It raises `flag` once its answer has been sent.
export default function answer(flag) {
  setTimeout(() => {
    Atomics.store(flag, 0, 1);
    Atomics.notify(flag, 0);
  });
  return 'answered';
}
