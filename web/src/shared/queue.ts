/** Runs asynchronous tasks one at a time, in the order that they were added. */

export class Queue {
  #tail: Promise<unknown> = Promise.resolve();

  /** A task that fails rejects its own result and does not hold up the next. */
  add<T>(task: () => T | Promise<T>): Promise<T> {
    const result = this.#tail.then(task);
    this.#tail = result.catch(() => {});
    return result;
  }
}
