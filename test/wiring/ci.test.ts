import { expect, test } from "vitest";
import { parse } from "yaml";
import { testWith } from "../support/programs.ts";
import { Checkout, repository } from "../support/repository.ts";
import { calls, project, STAND_IN, uninstall, warnings, writeScript } from "./support.ts";

const WORKFLOW = ".github/workflows/majordomus.yml";
const URL = "git+https://git.example.invalid/tools/majordomus.git#v1";

/** Commits a stand-in package as vendor/majordomus-1.0.0.tgz, and leaves no other majordomus to find. */
async function vendor(repo) {
  uninstall(repo);
  repo.write({ "../package/package.json": '{ "name": "majordomus", "version": "1.0.0", "bin": "cli" }' });
  writeScript(repo, "../package/cli", STAND_IN);
  await repo.sh("mkdir vendor && cd vendor && npm pack --silent ../../package");
  return "vendor/majordomus-1.0.0.tgz";
}

function runWorkflow(repo) {
  const steps = parse(repo.read(WORKFLOW)).jobs.gate.steps.filter(({ run }) => run);
  const source = steps[0].env.MAJORDOMUS_SOURCE.replace(/^\$.*/, "");
  const env = { MAJORDOMUS_SOURCE: source, RUNNER_TEMP: repo.env.HOME, GITHUB_PATH: `${repo.env.HOME}/path` };
  return repo.sh(steps.map(({ run }) => run).join('\nPATH="$(cat "$GITHUB_PATH"):$PATH"\n'), { env });
}

testWith("actionlint")("the workflow passes actionlint, and sees every branch, label and queued merge", async () => {
  const repo = await project();
  for (const flags of ["", `--from ${URL}`]) {
    await repo.run(`wire --ci github ${flags}`);
    expect(await repo.exec("actionlint", [WORKFLOW])).toMatchObject({ exit: 0, output: "" });
  }
  const workflow = parse(repo.read(WORKFLOW));
  expect(workflow.on).toMatchObject({
    pull_request: { types: expect.arrayContaining(["labeled", "unlabeled"]) },
    merge_group: null,
  });
  expect(workflow.jobs.gate.steps[0].with["fetch-depth"]).toBe(0);
});

testWith("npm")("the workflow installs the project's dev dependency and runs the gates", async () => {
  const repo = await project();
  repo.write({ "package.json": JSON.stringify({ devDependencies: { majordomus: `file:${await vendor(repo)}` } }) });
  expect(await repo.json("wire --ci github")).toMatchObject({ exit: 0, warning: [] });
  expect(await runWorkflow(repo)).toMatchObject({ exit: 0 });
  expect(calls(repo)).toEqual(["gate"]);
});

testWith("npm")("GitLab's job fetches every branch, installs what it was given and runs the gates", async () => {
  const repo = await project();
  await repo.branch("rival", { a: "a" });
  const runner = await repo.clone("runner", "--single-branch");
  await runner.run(`wire --ci gitlab --from ${await vendor(runner)}`);
  const { script, variables } = parse(runner.read(".gitlab-ci.yml")).majordomus;
  expect(await runner.sh(script.join("\n"), { env: { ...variables, TMPDIR: repo.env.HOME } })).toMatchObject({
    exit: 0,
  });
  expect(calls(runner)).toEqual(["gate"]);
  expect(await runner.git("branch -r")).toContain("origin/rival");
});

test.each([undefined, "^0.1.0", "latest", "npm:@someone/else"])(
  "a dependency on %s is never installed, and both wire and the job say what to do",
  async (majordomus) => {
    const repo = await project({ "package.json": JSON.stringify({ devDependencies: { majordomus } }) });
    writeScript(repo, "../bin/npm", STAND_IN);
    expect(await repo.json("wire --ci github")).toMatchObject({ exit: 0, warning: [WORKFLOW] });
    expect(await runWorkflow(repo)).toMatchObject({ exit: 12, stderr: expect.stringContaining("MAJORDOMUS_SOURCE") });
    expect(calls(repo)).toEqual([]);
  },
);

test("a source is kept by the next run, and one that would not work elsewhere is refused", async () => {
  const repo = await project();
  await repo.run(`wire --ci github --from ${URL}`);
  expect(await repo.json("wire --ci github")).toMatchObject({ warning: [], data: { changed: [] } });
  for (const source of [
    "majordomus",
    "/opt/m.tgz",
    "missing.tgz",
    "git+file:///opt/m",
    "https://me:secret@example.invalid/m.tgz",
    "https://example.invalid/$(id)",
  ]) {
    expect(await repo.run(["wire", "--ci", "github", "--from", source])).toMatchObject({ exit: 2 });
  }
  expect(await repo.run("wire --ci jenkins")).toMatchObject({ exit: 2 });
});

test("a workflow that a person wrote or edited is never overwritten or removed", async () => {
  const repo = await project({ [WORKFLOW]: "name: mine\n" });
  expect(await repo.json("wire --ci github")).toMatchObject({ exit: 15, failing: [WORKFLOW] });
  expect(repo.read(WORKFLOW)).toBe("name: mine\n");

  repo.write({ [WORKFLOW]: null, justfile: "test:\n" });
  expect((await repo.run("wire --ci github")).stdout).toContain("needs just");
  const edited = repo.read(WORKFLOW).replace(/# With a justfile.*/, "- run: cargo install just");
  repo.write({ [WORKFLOW]: edited });
  expect(await repo.run("wire --ci github")).toMatchObject({
    exit: 0,
    stdout: expect.not.stringContaining("needs just"),
  });
  expect(await repo.json("unwire")).toMatchObject({ exit: 0, warning: [WORKFLOW] });
  expect(repo.read(WORKFLOW)).toBe(edited);
});

test("beside a hand-written GitLab pipeline the job is a file to include", async () => {
  const repo = await project({ ".gitlab-ci.yml": "test:\n  script: make\n" });
  expect((await repo.run(`wire --ci gitlab --from ${URL}`)).stdout).toContain(
    "include: [{ local: .gitlab/majordomus.yml }]",
  );
  expect(parse(repo.read(".gitlab/majordomus.yml")).majordomus.script.at(-1)).toBe("majordomus gate");
  await repo.run("unwire");
  expect(await repo.git("status --porcelain")).toBe("");
});

const FOR_REQUESTS = 'rules: [{ if: $CI_PIPELINE_SOURCE == "merge_request_event" }]';
const INCLUDE = "include: [{ local: .gitlab/majordomus.yml }]\n";
const aboutCi = async (repo) => (await warnings(repo)).filter(({ subject }) => /gitlab|github/.test(subject));

test.each([
  ["branch pipelines", "test: { script: make }", { rules: false }],
  ["workflow rules", `workflow: { ${FOR_REQUESTS} }\ntest: { script: make }`, { rules: false }],
  ["jobs for merge requests", `test: { script: make, ${FOR_REQUESTS} }`, { rules: true }],
  ["a job that never runs for them", `test: { ${FOR_REQUESTS.replace(" }", ", when: never }")} }`, { rules: false }],
  ["stages of its own", "stages: [build, verify]\nmake: { stage: build }", { rules: false, stage: "build" }],
  ["stages out of sight", "include: [{ template: Ours.yml }]", { rules: false, stage: ".post" }],
])("beside %s, GitLab's job joins the pipeline that is there", async (_, pipeline, { rules, stage }) => {
  const repo = await project({ ".gitlab-ci.yml": `${pipeline}\n` });
  await repo.run(`wire --ci gitlab --from ${URL}`);
  const { majordomus: job, workflow } = parse(repo.read(".gitlab/majordomus.yml"));
  expect({ rules: "rules" in job, stage: job.stage, workflow }).toEqual({ rules, stage });
  expect(await aboutCi(repo)).toEqual([]);
});

test("as the whole pipeline, GitLab's job takes later jobs into the merge request's pipeline", async () => {
  const repo = await project();
  await repo.run(`wire --ci gitlab --from ${URL}`);
  const withTests = `${repo.read(".gitlab-ci.yml")}test:\n  script: make\n`;
  expect(parse(withTests).workflow.rules[0]).toEqual({ if: '$CI_PIPELINE_SOURCE == "merge_request_event"' });
  repo.write({ ".gitlab-ci.yml": withTests });
  expect(await aboutCi(repo)).toEqual([]);
  repo.write({ ".gitlab-ci.yml": withTests.replace(/workflow:.*?\n\n/s, "") });
  expect(await aboutCi(repo)).toMatchObject([{ message: expect.stringContaining("failing tests can merge") }]);
});

test("a job that splits the pipeline is named, and plain wire mends it", async () => {
  const repo = await project({ ".gitlab-ci.yml": `${INCLUDE}test: { ${FOR_REQUESTS} }\n` });
  await repo.run(`wire --ci gitlab --from ${URL}`);
  repo.write({ ".gitlab-ci.yml": `${INCLUDE}test: { script: make }\n` });
  expect(await aboutCi(repo)).toMatchObject([{ subject: ".gitlab/majordomus.yml", remedy: "majordomus wire" }]);
  await repo.run("wire");
  expect(await aboutCi(repo)).toEqual([]);
  expect(repo.read(".gitlab/majordomus.yml")).toContain(URL);
});

test("a workflow that depends on a CI variable, which no fork gets, is named until it holds the source", async () => {
  const repo = await project();
  await repo.run("wire --ci github");
  expect(await aboutCi(repo)).toMatchObject([{ subject: WORKFLOW, message: expect.stringContaining("fork") }]);
  await repo.run("wire --ci github", { env: { MAJORDOMUS_SOURCE: URL } });
  expect(await aboutCi(repo)).toEqual([]);
  expect(repo.read(WORKFLOW)).not.toContain("vars.");
});

test.each(["merge request", "branch"])("a fork's %s pipeline is judged against the project", async (kind) => {
  const target = await repository({ "docs/adr/0001-a.md": "# 1\n" });
  await target.git("clone -q --bare . ../fork.git");
  await target.commit({ "docs/adr/0002-theirs.md": "# 2\n" });
  await target.git("clone -q --bare . ../team/app.git");
  await target.git("clone -q ../fork.git ../job");
  const job = new Checkout(target.path("../job"), target.box);
  await job.commit({ "docs/adr/0002-mine.md": "# Two\n" });
  await job.sh("git push -q origin main && git checkout -q --detach && git branch -qD main");
  const request = {
    CI_MERGE_REQUEST_PROJECT_ID: "7",
    CI_MERGE_REQUEST_SOURCE_PROJECT_ID: "8",
    CI_MERGE_REQUEST_PROJECT_URL: target.path("../team/app"),
    CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "main",
    CI_MERGE_REQUEST_SOURCE_BRANCH_NAME: "main",
  };
  Object.assign(job.env, kind === "branch" ? { CI_COMMIT_BRANCH: "main" } : request, {
    GITLAB_CI: "true",
    CI_DEFAULT_BRANCH: "main",
    CI_PROJECT_ID: "8",
    CI_PROJECT_PATH: "guest/app",
    CI_SERVER_URL: target.box.folder,
    CI_OPEN_MERGE_REQUESTS: "team/app!3",
  });
  expect(await job.json("gate")).toMatchObject({ exit: 12, failing: ["this pipeline"] });

  await target.run(`wire --ci gitlab --from ${URL}`);
  const fetch = parse(target.read(".gitlab-ci.yml")).majordomus.script.find((step) => step.includes("fetch"));
  for (const _ of ["a new clone", "one that the runner has kept"]) {
    expect(await job.sh(fetch)).toMatchObject({ exit: 0 });
    expect(await job.json("gate")).toMatchObject({ exit: 10, failing: ["docs/adr/0002-mine.md"] });
  }
});
