/** The order in which queued tasks run. */

import { expect, test } from "vitest";
import { Queue } from "./queue";

test("a task waits for the one before it, even if that one fails", async () => {
  const queue = new Queue();
  const slow = new Promise((_, reject) => setTimeout(reject, 1, new Error("Broken.")));
  const events: string[] = [];
  const first = queue.add(() => slow.finally(() => events.push("first")));
  const second = queue.add(() => events.push("second"));
  await expect(first).rejects.toThrow("Broken.");
  await second;
  expect(events).toEqual(["first", "second"]);
});
