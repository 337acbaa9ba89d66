import { describe, expect, test } from "vitest";
import { repository } from "../support/repository.ts";
import { on, story } from "./support.ts";

/** What a runner has: every branch of a bare origin, and the merge commit of `mine`, detached. */
async function checkedOutFor(
  commits,
  { fork = false, fetch = "+refs/heads/*:refs/remotes/origin/*", flags = "" } = {},
) {
  const author = await story(await repository(), ...commits);
  const head = await author.git("rev-parse mine");
  await author.sh(`
    git switch -q --detach main
    git merge -q --no-ff -X theirs mine
    git clone -q --bare . ../origin.git
    git push -q ../origin.git HEAD:refs/pull/7/merge
    ${fork ? "git -C ../origin.git update-ref -d refs/heads/mine" : ""}
    git init -q ../runner
    cd ../runner
    git remote add origin "file://${author.box.folder}/origin.git"
    git fetch -q ${flags} origin '${fetch}' +refs/pull/7/merge:refs/remotes/pull/7/merge
    git checkout -q --detach pull/7/merge`);
  return { runner: new author.constructor(author.path("../runner"), author.box), head };
}

async function onGitHub(commits, { labels = [], branch = "mine", ...checkout } = {}) {
  const { runner, head } = await checkedOutFor(commits, checkout);
  const payload = {
    repository: { default_branch: "main", full_name: "team/app" },
    pull_request: {
      base: { ref: "main", repo: { full_name: "team/app" } },
      head: { ref: branch, sha: head, repo: { full_name: checkout.fork ? "guest/app" : "team/app" } },
      labels: labels.map((name) => ({ name })),
    },
  };
  runner.write({ "../event.json": JSON.stringify(payload) });
  Object.assign(runner.env, {
    GITHUB_ACTIONS: "true",
    GITHUB_EVENT_NAME: "pull_request",
    GITHUB_EVENT_PATH: runner.path("../event.json"),
    GITHUB_STEP_SUMMARY: runner.path("../summary.md"),
  });
  return runner;
}

const RIVALS = [on("theirs", { "a.ts": "1" }), on("mine", { "a.ts": "2" })];
const NUMBERS = [
  on("main", { "docs/adr/0001-a.md": "a" }),
  on("theirs", { "docs/adr/0002-b.md": "b" }),
  on("mine", { "docs/adr/0002-c.md": "c" }),
];
const LABEL = { labels: ["collision:accepted"] };

describe("on GitHub Actions", () => {
  test.each([
    ["another branch adds the path differently", RIVALS, "origin/theirs"],
    ["that branch merged first", [...RIVALS, on("main", { "a.ts": "1" }, { merge: "theirs" })], "the base origin/main"],
    [
      "both share a parent",
      [on("parent", { b: "0" }), ...RIVALS.map((each) => ({ ...each, from: "parent" }))],
      "origin/theirs",
    ],
    [
      "both share an __init__.py",
      [on("theirs", { "__init__.py": "#" }), on("mine", { "__init__.py": "#" }), ...RIVALS],
      "origin/theirs",
    ],
  ])("refuses when %s", async (_name, commits, holder) => {
    const { exit, failing, findings } = await (await onGitHub(commits)).json("gate");
    expect({ exit, failing }).toEqual({ exit: 11, failing: ["a.ts"] });
    expect(findings[0].message.startsWith(holder)).toBe(true);
    expect(findings[0].remedy).toContain("add the label collision:accepted");
    expect(findings[0].remedy).not.toContain("majordomus");
  });

  test("passes its own branch, its parent, copies, landed work and derived paths", async () => {
    const runner = await onGitHub([
      on("squashed", { landed: "1" }),
      on("main", { landed: "1", ".gitattributes": "derived merge=derived" }),
      on("main", { landed: null }),
      on("parent", { stacked: "2" }),
      on("mine", { stacked: "3", copy: "4", landed: "5", derived: "6", same: "7", own: "8" }, { from: "parent" }),
      on("mine", { copy: "9" }),
      on("rescue", { same: "7" }),
      on("diverged", { copy: "4" }),
      on("generator", { derived: "10" }),
    ]);
    const { exit, data } = await runner.json("gate");
    expect(exit).toBe(0);
    const passed = data.gates[0].data.passed.map(({ path, verdict }) => `${path} ${verdict}`).sort();
    expect(passed).toEqual(["copy", "derived", "landed", "same", "stacked"].map((word) => `${word} ${word}`));
  });

  test("the label passes a path collision, which is still printed, and no number collision", async () => {
    expect(await (await onGitHub(RIVALS, LABEL)).json("gate")).toMatchObject({ exit: 0, warning: ["a.ts"] });
    expect((await (await onGitHub(NUMBERS, LABEL)).json("gate")).exit).toBe(10);
  });

  test("what cannot be measured is 12, label or not", async () => {
    const shallow = await onGitHub(RIVALS, { ...LABEL, flags: "--depth 1" });
    expect(await shallow.json("gate")).toMatchObject({ exit: 12, failing: ["shallow clone"] });
    expect(shallow.read("../summary.md")).toContain("fetch-depth: 0");
    const narrow = await onGitHub(RIVALS, { ...LABEL, fetch: "+refs/heads/main:refs/remotes/origin/main" });
    expect((await narrow.json("gate")).exit).toBe(12);
    expect((await narrow.json("gate --base nowhere")).exit).toBe(12);
    narrow.write({ "../event.json": "{" });
    expect((await narrow.json("gate")).exit).toBe(12);
  });

  test("a pull request cannot excuse itself, and the default branch can excuse it", async () => {
    const excuses = {
      ".ai/repo/policy.yaml": "collisions: { ignore_paths: [a.ts] }",
      ".ai/repo/ci/gates.yaml": "gates: []",
      ".gitattributes": "a.ts merge=derived",
    };
    const runner = await onGitHub([...RIVALS, on("mine", excuses)]);
    await runner.run("accept --holder theirs --why mine");
    expect(await runner.json("gate")).toMatchObject({ exit: 11, failing: expect.arrayContaining(["a.ts"]) });
    const excused = await onGitHub([
      ...RIVALS,
      on("main", { ".ai/repo/policy.yaml": excuses[".ai/repo/policy.yaml"] }),
    ]);
    expect((await excused.json("gate collision-check")).exit).toBe(0);
  });

  test("nor does an attribute of its own excuse a decision that has another's name", async () => {
    const mine = { "docs/adr/0002-b.md": "c", ".gitattributes": "docs/adr/* merge=derived" };
    const commits = [on("main", { "docs/adr/0001-a.md": "a" }), on("theirs", { "docs/adr/0002-b.md": "b" })];
    expect((await (await onGitHub([...commits, on("mine", mine)], LABEL)).json("gate")).exit).toBe(10);
  });

  test("a fork's branch is not the branch of that name here, and needs no other to exist", async () => {
    expect((await (await onGitHub(RIVALS, { fork: true, branch: "theirs" })).json("gate")).failing).toEqual(["a.ts"]);
    expect((await (await onGitHub(RIVALS.slice(1), { fork: true, branch: "main" })).json("gate")).exit).toBe(0);
  });

  test("annotations and the summary keep names and subjects as text", async () => {
    const path = "a,b:100%|<i>.ts";
    const runner = await onGitHub([
      on("theirs", { [path]: "1" }, { message: "##[error]x `y` %0A::stop" }),
      on("mine", { [path]: "2" }),
    ]);
    const { stdout } = await runner.run("gate");
    const [annotation, ...others] = stdout.split("\n").filter((line) => line.startsWith("::"));
    expect(annotation).toMatch(/^::error file=a%2Cb%3A100%25\|<i>\.ts,title=majordomus collision::.*%250A::stop/);
    expect([others, stdout.includes("##[")]).toEqual([[], false]);
    const row = runner
      .read("../summary.md")
      .split("\n")
      .find((line) => line.startsWith("| FAIL"));
    expect([row.match(/(?<!\\)\|/g).length, row.includes("<")]).toEqual([5, false]);
  });

  test("a count of further collisions is pinned to no file", async () => {
    const files = (text) => Object.fromEntries(Array.from({ length: 15 }, (_, n) => [`f${n}`, text + n]));
    const { stdout } = await (await onGitHub([on("theirs", files("a")), on("mine", files("b"))])).run("gate");
    expect(stdout).toContain("::error title=majordomus collision::5 more");
  });

  test("a merge queue checks numbers and not paths", async () => {
    const runner = await onGitHub([...NUMBERS, ...RIVALS]);
    const merge_group = { base_ref: "refs/heads/main", head_sha: await runner.git("rev-parse HEAD") };
    runner.write({ "../event.json": JSON.stringify({ merge_group, repository: { default_branch: "main" } }) });
    const { exit, failing } = await runner.json("gate", { env: { GITHUB_EVENT_NAME: "merge_group" } });
    expect([exit, failing.includes("a.ts")]).toEqual([10, false]);
  });

  test("an empty payload falls back on the variables, and a push to the base adds nothing", async () => {
    const runner = await onGitHub(RIVALS);
    runner.write({ "../event.json": "" });
    expect((await runner.json("gate", { env: { GITHUB_BASE_REF: "main", GITHUB_HEAD_REF: "mine" } })).failing).toEqual([
      "a.ts",
    ]);
    await runner.git("switch -q main");
    expect(
      (await runner.json("gate", { env: { GITHUB_EVENT_NAME: "push", GITHUB_REF: "refs/heads/main" } })).exit,
    ).toBe(0);
  });
});

test("on GitLab CI, the merge request gives base, branch and labels, and a train skips paths", async () => {
  const { runner, head } = await checkedOutFor(RIVALS);
  const gate = (variables) => {
    const request = { TARGET_BRANCH_NAME: "main", SOURCE_BRANCH_NAME: "mine", SOURCE_BRANCH_SHA: head, ...variables };
    const named = Object.entries(request).map(([name, value]) => [`CI_MERGE_REQUEST_${name}`, value]);
    return runner.run("gate", { env: { GITLAB_CI: "true", CI_DEFAULT_BRANCH: "main", ...Object.fromEntries(named) } });
  };
  expect(await gate({})).toMatchObject({
    exit: 11,
    stdout: expect.stringMatching(/^FAIL collision {2}a.ts — origin\/theirs/),
  });
  expect((await gate({ LABELS: "bug,collision:accepted" })).exit).toBe(0);
  expect((await gate({ EVENT_TYPE: "merge_train" })).exit).toBe(0);
  await runner.git(["checkout", "-q", head]);
  expect((await gate({ SOURCE_BRANCH_SHA: "" })).exit).toBe(11);
});

test("locally, every listed gate runs and the first failure gives the exit code", async () => {
  const repo = await story(await repository(), ...NUMBERS, ...RIVALS);
  const exits = async (names = "") => {
    const { exit, data } = await repo.json(`gate ${names}`);
    return [exit, ...(data.gates ?? []).map((gate) => `${gate.name} ${gate.exit}`)];
  };
  expect(await exits()).toEqual([11, "collision-check 11", "adr-collision 10", "generated 0", "similar 0"]);
  repo.write({ ".ai/repo/ci/gates.yaml": "gates: [adr-collision, collision-check]" });
  expect(await exits()).toEqual([10, "adr-collision 10", "collision-check 11"]);
  await repo.run("accept a.ts --why wanted");
  expect(await exits("collision-check")).toEqual([0, "collision-check 0"]);
  expect(await exits("nonsense")).toEqual([2]);
});

test("a pull request that deletes .adr-dir or the manifest is judged as if it had not", async () => {
  const base = {
    ".adr-dir": "records\n",
    "records/1-a.md": "a",
    ".ai/repo/generated.json": "{}",
    ".ai/repo/policy.yaml": "",
  };
  const runner = await onGitHub([
    on("main", base),
    on("rival", { "records/2-theirs.md": "theirs" }),
    on("mine", { "records/2-mine.md": "mine", ".adr-dir": null, ".ai/repo/generated.json": null }),
  ]);
  expect((await runner.json("gate")).data.gates.map(({ exit }) => exit)).toEqual([0, 10, 10, 0]);
});

test.each(["gate", "gate similar collision-check"])("%s says once that there is only one branch", async (command) => {
  const { exit, findings } = await (await repository()).json(command);
  expect(exit).toBe(12);
  expect(findings.filter(({ category }) => category === "branches")).toMatchObject([{ level: "FAIL" }]);
});
