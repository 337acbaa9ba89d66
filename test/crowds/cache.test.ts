import { expect, test } from "vitest";
import { answersTo, askingIn, busyRepository, QUESTIONS } from "../one-view/support.ts";
import { cacheFiles, forgetCache } from "../support/cache.ts";

test("16 commands that fill a cold cache at once answer as each does alone, and so do those that come after", async () => {
  const repo = await busyRepository();
  const ask = askingIn(repo)();
  const alone = await answersTo(ask, () => forgetCache(repo));
  forgetCache(repo);
  const questions = Array.from({ length: 16 }, (_, index) => QUESTIONS[index % QUESTIONS.length]);
  expect(await Promise.all(questions.map(ask))).toEqual(questions.map((question) => alone[question]));
  expect(await answersTo(ask)).toEqual(alone);
  expect(cacheFiles(repo), "files in the cache").not.toEqual([]);
});
