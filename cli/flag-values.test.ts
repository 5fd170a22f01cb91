import { expect, test } from "vitest";
import { parseDuration } from "./flag-values.ts";

test("a duration is taken as it is given, or refused", () => {
  expect(["1h 30m", "48h", "250"].map(parseDuration)).toEqual([5_400_000, 172_800_000, 250]);
  expect(() => parseDuration("600h")).toThrow("at most 596h");
  expect(() => parseDuration("2 days")).toThrow("such as 30s");
});
