/** When the next page may go on with a download. */

import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { UnfinishedDownload } from "./unfinished-download";

const downloading = (loaded: number) => ({ stage: "downloading" as const, loaded, total: 1e9 });
const nextPage = () => new UnfinishedDownload("site");

beforeEach(() => {
  const items = new Map<string, string>();
  vi.stubGlobal("sessionStorage", {
    getItem: (key: string) => items.get(key) ?? null,
    setItem: items.set.bind(items),
    removeItem: items.delete.bind(items),
  });
  vi.useFakeTimers();
  nextPage().record("a", downloading(5e8), 0);
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test("only the same model goes on, and only soon after", () => {
  expect([nextPage().loadedOf("a"), nextPage().loadedOf("b")]).toEqual([5e8, undefined]);
  vi.advanceTimersByTime(3 * 60 * 1000);
  expect(nextPage().loadedOf("a")).toBeUndefined();
});

test("it ends if the browser did not keep what had arrived", () => {
  expect(nextPage().record("a", downloading(4.95e8), 5e8)).toBe(true);
  expect(nextPage().record("a", downloading(0), 5e8)).toBe(false);
  expect(nextPage().loadedOf("a")).toBeUndefined();
});

test("it ends before the model starts", () => {
  nextPage().record("a", { stage: "starting", loaded: 1e9, total: 1e9 }, 0);
  expect(nextPage().loadedOf("a")).toBeUndefined();
});
