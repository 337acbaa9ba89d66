import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { connect } from "../agents/server.ts";
import { twoMachines } from "../overview/fleet.ts";
import { mockGitHub, mockGitLab } from "../support/forge.ts";
import { testWith } from "../support/programs.ts";
import { BUCKET, LIMITER, likely, says, shop, THROTTLE } from "./support.ts";

const MINE = says("mine", "Add a limiter", { "lib/limiter.ts": LIMITER });
const TITLE = "Rate limit the API (#1200)";
const similarIn = ({ findings }) => findings.filter(({ category }) => category === "similar");
const warnedOf = (subject) => [expect.objectContaining({ level: "WARN", subject: expect.stringContaining(subject) })];

test("start and announce tell the second agent of the first, and nobody of itself", async () => {
  const repo = await shop();
  const [first, second] = [await repo.worktree("first-try"), await repo.worktree("second")];
  expect(similarIn(await first.json(["start", TITLE, "--scope", "api/rate_limit.py"]))).toEqual([]);
  expect(similarIn(await first.json(["announce", TITLE]))).toEqual([]);
  const started = await second.json(["start", TITLE, "--scope", "api/ratelimit.py"]);
  expect([started.exit, similarIn(started)]).toEqual([0, warnedOf("first-try")]);
  expect(similarIn(await second.json("scope --add docs"))).toEqual([]);
  expect(similarIn(await repo.json(["announce", "darken the buttons, and the rate of blinking"]))).toEqual([]);
  expect(await likely(first)).toEqual({ second: expect.stringContaining("both name #1200") });
});

test("an agent that shares the checkout is a holder by its entry", async () => {
  const repo = await shop();
  await repo.run(["announce", TITLE], { env: { MAJORDOMUS_AGENT: "one" } });
  const { data } = await repo.json(["similar", "rate limit the API"], { env: { MAJORDOMUS_AGENT: "two" } });
  expect(data.similar).toMatchObject([{ holder: "one", holder_kind: "board", revision: null, likely: true }]);
});

test("an intent on another machine is a holder", async () => {
  const { repo: here, server: there } = await twoMachines();
  await there.run(["announce", TITLE]);
  expect(similarIn(await here.json(["announce", "API rate limiting"]))).toEqual(warnedOf(" on "));
});

test("context and status say what is likely, and guard.similar turns that off", async () => {
  const repo = await shop(THROTTLE, says("faint", "Limit uploads", { "up.js": "size\n" }), MINE);
  expect(similarIn(await repo.json("context"))).toEqual(warnedOf("throttle"));
  const { data } = await repo.json("status");
  expect(data.concerns).toMatchObject([
    {
      kind: "similar",
      holders: ["mine", "throttle"],
      files: [{ sides: [{ path: "lib/limiter.ts" }, { path: "src/throttle/bucket.ts" }] }],
    },
  ]);
  expect((await repo.run("status")).stdout).toMatch(/NEEDS ATTENTION\n {2}similar +mine and throttle/);

  repo.write({ ".ai/repo/policy.yaml": "guard: { similar: Off }\n" });
  for (const command of ["context", "status", "gate similar", ["announce", THROTTLE.message]]) {
    expect(similarIn(await repo.json(command))).toEqual([]);
  }
  expect(Object.keys(await likely(repo))).toEqual(["throttle"]);
});

test("majordomus_similar answers as the command does", async () => {
  const repo = await shop(THROTTLE, MINE);
  const { call } = await connect(repo);
  for (const [input, words] of [
    [{}, []],
    [{ text: "rate limit" }, ["rate limit"]],
    [{ all: true }, ["--all"]],
  ]) {
    const { data } = await call("similar", input);
    expect(data.similar[0].likely).toBe(true);
    expect(data).toEqual((await repo.json(["similar", ...words])).data);
  }
  expect(await call("similar", { text: "" })).toMatchObject({ exit: 2 });
});

test("status does not repeat a path collision as the same work", async () => {
  const repo = await shop(THROTTLE, says("mine", "Add a limiter", { "src/throttle/bucket.ts": LIMITER }));
  expect((await repo.json("status")).data.concerns.map(({ kind }) => kind)).toEqual(["collision"]);
});

test("the gate annotates a pull request, and never fails it", async () => {
  const origin = await shop(THROTTLE, MINE);
  await origin.git("switch -q main");
  const ci = await origin.clone("ci");
  await ci.sh("git checkout -q --detach && git merge -q --no-ff --no-edit origin/mine");
  const repo = { full_name: "acme/shop" };
  const head = { ref: "mine", sha: await ci.git("rev-parse origin/mine"), repo };
  const event = {
    pull_request: { head, base: { ref: "main", repo }, labels: [] },
    repository: { ...repo, default_branch: "main" },
  };
  ci.write({ "../event.json": JSON.stringify(event) });
  const env = {
    GITHUB_ACTIONS: "true",
    GITHUB_EVENT_NAME: "pull_request",
    GITHUB_EVENT_PATH: ci.path("../event.json"),
    GITHUB_STEP_SUMMARY: ci.path("../summary.md"),
  };
  const { exit, stdout } = await ci.run("gate", { env });
  expect([exit, stdout.match(/^::\w+/gm)]).toEqual([0, ["::warning"]]);
  expect(stdout).toMatch(/^::warning .*origin\/throttle.*TokenBucket.*git diff origin\/main\.\.\.origin\/throttle/m);
  expect(readFileSync(env.GITHUB_STEP_SUMMARY, "utf8")).toContain("TokenBucket");
  expect(await origin.json("gate similar --base nowhere")).toMatchObject({ exit: 0, warning: ["nowhere"] });
  expect(await (await origin.clone("shallow", "--depth 1")).json("gate similar", { env })).toMatchObject({
    exit: 0,
    warning: ["shallow clone"],
  });
});

describe.each([
  { client: "gh", mock: mockGitHub, label: "#7", command: "gh pr diff 7" },
  { client: "glab", mock: mockGitLab, label: "!7", command: "glab mr diff 7" },
])("through $client", ({ client, mock, label, command }) => {
  const test = testWith(client);

  test("a fork's pull request is a holder by its title and files, and the head's own is not", async () => {
    const repo = await shop(says("mine", "Rate limit the API", { "src/total.js": BUCKET }));
    const forge = await mock(repo, [
      { number: 7, title: "API rate limiting", branch: "patch-1", fork: true, files: { "src/total.js": "modified" } },
      { number: 8, title: "Rate limit the API", branch: "mine" },
      { number: 9, title: "A darker page", branch: "colours" },
    ]);
    const { data, findings } = await repo.json("similar");
    expect(data.similar).toMatchObject([
      {
        holder: label,
        holder_kind: "pull request",
        likely: true,
        evidence: expect.arrayContaining(["both change src/total.js"]),
      },
    ]);
    expect(findings[0].remedy).toContain(command);
    expect((await repo.json(["similar", "a darker page"])).data.similar).toMatchObject([{ holder: "colours" }]);

    forge.requests.length = 0;
    expect(await likely(repo)).toEqual({});
    for (const quiet of ["context", "status", "gate similar", "announce anything"]) await repo.run(quiet);
    expect(forge.requests).toEqual([]);
    forge.fail(500);
    expect(await repo.json("similar")).toMatchObject({ exit: 0, warning: ["pull requests"] });
  });
});
