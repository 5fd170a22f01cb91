import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { fakeWorkers, neverAnswer } from "../testing/fake-worker.ts";
import { createSearchClient } from "./client.ts";

const FOUND = { files: [], isCut: false };

beforeEach(() => void vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] }));
afterEach(() => void vi.useRealTimers());

/** The first worker is stuck, and later ones answer. */
function startStuckSearch() {
  const workers = fakeWorkers((_, index) => (index === 0 ? neverAnswer : () => FOUND));
  const client = createSearchClient();
  const search = () => client.search(new Map(), {});
  return { workers, search, stuck: search() };
}

test("a search is stopped after 10 seconds, and the next one works", async () => {
  const { workers, search, stuck } = startStuckSearch();
  vi.advanceTimersByTime(9999);
  expect(workers[0].isTerminated).toBe(false);
  vi.advanceTimersByTime(1);
  expect(workers[0].isTerminated).toBe(true);
  await expect(stuck).rejects.toThrow("stopped after 10 seconds");
  expect(await search()).toEqual(FOUND);
});

test("a crash fails the search with its cause, and the next one works", async () => {
  const { workers, search, stuck } = startStuckSearch();
  workers[0].crash("Out of memory");
  await expect(stuck).rejects.toThrow("The search worker stopped: Out of memory");
  expect(await search()).toEqual(FOUND);
});

test("a newer search ends the one before it, and outlives its time limit", async () => {
  const { workers, search, stuck } = startStuckSearch();
  expect(await Promise.all([stuck, search()])).toEqual([undefined, FOUND]);
  vi.advanceTimersByTime(10_000);
  expect(workers.map(({ isTerminated }) => isTerminated)).toEqual([true, false]);
});
