import { readFileSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { eventFrom, patchOf } from "../agents/clients.ts";
import { decisions } from "../numbers/support.ts";
import { on, story } from "../paths/support.ts";
import { forgetCache } from "../support/cache.ts";
import { repository } from "../support/repository.ts";

const upTo = (length) => Array.from({ length }, (_, index) => index);
const filesAt = (paths, text) => Object.fromEntries(paths.map((path) => [path, `${text} at ${path}\n`]));
const decisionAt = (index, word) => `docs/adr/${String(index + 2).padStart(4, "0")}-${word}.md`;

/** Counts the git processes of each command on a cold cache. Each must exit as given, and name a `holder`. */
function counterIn(repo, holder) {
  const GIT_TRACE = repo.path("../trace");
  const counts = {};
  async function count(name, exit, command = name, input = "") {
    forgetCache(repo);
    const outcome = await repo.run(command, { env: { GIT_TRACE }, input });
    expect(outcome, name).toMatchObject({ exit, output: expect.stringMatching(holder) });
    counts[name] = readFileSync(GIT_TRACE, "utf8").match(/built-in: git/g).length;
    rmSync(GIT_TRACE);
  }
  return { counts, count };
}

function adding(repo, paths) {
  const command = patchOf(...paths.flatMap((path) => [`*** Add File: ${path}`, "+text"]));
  return JSON.stringify(eventFrom("codex", repo, "before", { tool_name: "apply_patch", tool_input: { command } }));
}

async function amongPaths(size) {
  const paths = upTo(size).map((index) => `src/d${index}/f.ts`);
  const repo = await story(
    await repository({ "src/old.ts": "0" }),
    ...upTo(size).map((index) => on(`rival${index}`, filesAt(paths, `rival${index}`))),
  );
  (await repo.worktree("sibling")).write(filesAt(paths, "sibling"));
  const { counts, count } = counterIn(repo, /rival\d/);
  await count("collision-check --new", 11, `collision-check --new ${paths.join(" ")}`);
  await count(
    "collision-check --new FOLDERS",
    11,
    `collision-check --new ${upTo(size)
      .map((n) => `src/d${n}`)
      .join(" ")}`,
  );
  await count("announce", 0, `announce work --scope ${paths.join()}`);
  await count("start", 0, 'start work --scope "src/**/*.ts"');
  await count("hook", 2, "hook codex", adding(repo, paths));
  repo.write(filesAt(paths, "mine"));
  await repo.git("add -A");
  for (const command of ["doctor", "doctor --staged"]) await count(command, 0);
  await repo.commit();
  for (const mode of ["--added", "--all", "src"]) await count(`collision-check ${mode}`, 11);
  await count("gate", 11);
  await count("status", 0, "status --json");
  return counts;
}

test("the number of git processes does not grow with branches, paths or path collisions", async () => {
  expect(await amongPaths(50)).toEqual(await amongPaths(2));
});

async function amongNumbers(size) {
  const repo = await story(
    await repository(decisions("0001-start")),
    ...upTo(size).map((index) => on(`rival${index}`, filesAt([decisionAt(index, "theirs")], "theirs"))),
  );
  await repo.sh(
    upTo(size)
      .map((index) => `git tag v${index} rival${index}`)
      .join("\n"),
  );
  const paths = upTo(size).map((index) => decisionAt(index, "mine"));
  const numbers = upTo(size).map((index) => `--number adr:${index + 2}`);
  const { counts, count } = counterIn(repo, /rival\d/);
  const title = upTo(size)
    .map((index) => `ADR ${index + 2}`)
    .join(" and ");
  await count("start", 0, `start "write ${title}" --scope docs --offline`);
  await count("announce", 10, `announce work ${numbers.join(" ")} --offline`);
  await count("hook", 2, "hook codex", adding(repo, paths));
  repo.write(filesAt(paths, "mine"));
  await repo.git("add -A");
  await count("announce, written", 10, `announce work ${numbers.join(" ")} --offline`);
  for (const command of ["doctor", "doctor --staged"]) await count(command, 10);
  await repo.commit();
  for (const command of ["adr check", "gate"]) await count(command, 10);
  await count("status", 0, "status --json");
  return counts;
}

test("nor with the numbers that this checkout shares with other branches", async () => {
  expect(await amongNumbers(12)).toEqual(await amongNumbers(2));
});

/** Eight worktrees add a decision each, and `pairs` pairs of them take one number. */
async function amongWorktrees(pairs) {
  const repo = await repository(decisions("0001-start"));
  for (const index of upTo(8)) {
    const number = index < 2 * pairs ? Math.floor(index / 2) : index;
    await (await repo.worktree(`agent${index}`)).commit(filesAt([decisionAt(number, `topic${index}`)], "text"));
  }
  const { concerns } = (await repo.json("status")).data;
  expect(concerns.filter(({ kind }) => kind === "number")).toHaveLength(pairs);
  const { counts, count } = counterIn(repo, /agent\d/);
  await count("status", 0);
  return counts;
}

test("nor, in status, with how many of the checkouts are in a number collision", async () => {
  expect(await amongWorktrees(4)).toEqual(await amongWorktrees(1));
});

async function amongSequences(size) {
  const filesOf = (name) =>
    filesAt(
      upTo(size).map((index) => `app${index}/docs/adr/${name}.md`),
      name,
    );
  const repo = await repository(filesOf("0001-start"));
  await (await repo.worktree("agent")).commit(filesOf("0002-mine"));
  expect((await repo.json("status")).data.sequences.map(({ next }) => next)).toEqual(upTo(size).map(() => "0003"));
  const { counts, count } = counterIn(repo, /agent/);
  await count("status", 0);
  return counts;
}

test("nor with the sequences whose next number it gives", async () => {
  expect(await amongSequences(6)).toEqual(await amongSequences(2));
});
