// Dropping the answers that nobody waits for any longer.

/** Wrap an async task so that each call aborts the one before. The task gets the signal first. */
export function latest(task) {
  let controller;
  const run = async (...values) => {
    run.abort();
    const { signal } = (controller = new AbortController());
    try {
      await task(signal, ...values);
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  };
  run.abort = () => controller?.abort();
  return run;
}
