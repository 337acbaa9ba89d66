import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { blobsNamed } from "../../src/git/objects.ts";
import { policy } from "../support/policy.ts";
import { repository } from "../support/repository.ts";
import { agentIn, FILES, lines } from "../telling/support.ts";

const CORE = "src/core.ts";
const QUIET = policy("guard: { similar: off }");

test("a blobless clone says who is changing a file, though it lacks the base's version", async () => {
  const origin = await repository({ ...FILES, ...QUIET });
  await origin.branch("mine");
  await origin.branch("theirs", { [CORE]: lines([3, "their step"]) });
  await origin.commit({ [CORE]: lines([9, "the base's step"]) });
  await origin.git("config uploadpack.allowFilter true");
  const mine = await origin.clone("partial", "--filter=blob:none --branch mine");
  await mine.git("cat-file -e origin/main:.ai/repo/policy.yaml");
  expect(await agentIn(mine).edit(CORE, "step 3")).toMatch(
    /^majordomus note: src\/core.ts — origin\/theirs is changing it/,
  );
});

test.each(["sha1", "sha256"])("a file is found by its commit and path, with %s ids", async (format) => {
  const files = { "a b": "1", "é/ü.ts": "2", "d e/f\ng": "3", "d e/sub/h": "4" };
  const repo = await repository(files, `--object-format=${format}`);
  const present = Object.keys(files).map((path) => `HEAD:${path}`);
  const absent = ["HEAD:a", "HEAD:a b/c", "HEAD:d e/sub", "HEAD:no tree 1/x", "HEAD:d\ne/f", "none:a b"];
  const ids = await Promise.all(present.map((name) => repo.git(["rev-parse", name])));
  const blobs = await blobsNamed(repo, [...absent, ...present, ids[0]]);
  expect([...present, ids[0], ...absent].map((name) => blobs.get(name))).toEqual([
    ...ids,
    ids[0],
    ...absent.map(() => undefined),
  ]);
});

async function processesAmongMovers(size) {
  const repo = await repository({ ...FILES, ...QUIET });
  for (let index = 0; index < size; index++)
    await repo.branch(`mover${index}`, { [CORE]: null, [`lib/moved${index}.ts`]: lines() });
  const GIT_TRACE = repo.path("../trace");
  const edit = { tool_name: "Edit", tool_input: { file_path: repo.path(CORE), old_string: "step 3", new_string: "" } };
  expect(await agentIn(repo).at("before", edit, { env: { GIT_TRACE } })).toMatch(/moving it to "lib\/moved\d.ts"/);
  return readFileSync(GIT_TRACE, "utf8").match(/built-in: git/g).length;
}

test("the number of git processes does not grow with the branches that move a file", async () => {
  expect(await processesAmongMovers(5)).toBe(await processesAmongMovers(1));
});
