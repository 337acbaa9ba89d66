import { cpSync, renameSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { keptInGit } from "../support/cache.ts";
import { Checkout, repository } from "../support/repository.ts";
import { done, FILES, NOTES, POLICY, RECORD, STATE, startIn, withTask } from "./support.ts";

test("a record that was copied to another worktree enforces nothing there", async () => {
  const repo = await repository();
  const script = await repo.sh(`
    majordomus init >&2 && git add -A && git commit -qm install
    git ls-files .ai/local
    git worktree add ../elsewhere -b elsewhere >&2
    test ! -e ../elsewhere/.ai/local
    majordomus start "here" --scope docs >&2
    mkdir -p ../elsewhere/.ai/local/state && cp .ai/local/state/current.yaml ../elsewhere/.ai/local/state/
    majordomus --repo ../elsewhere check
    majordomus --repo ../elsewhere finish --check
    majordomus --repo ../elsewhere finish --outcome completed`);
  const line = `INFO task  ${parse(repo.read(RECORD)).id} — belongs to ${repo.root}, not this checkout; nothing enforced here`;
  expect(script.stdout.split("\n")).toEqual([line, line, expect.stringContaining("finish it there"), ""]);
  expect(script.exit).toBe(15);
});

test("no command writes to a foreign record, and start replaces only the copy", async () => {
  const { repo, id } = await withTask();
  const other = await repo.worktree("other");
  const record = repo.read(RECORD);
  other.write({ [RECORD]: record, "src/app.ts": "changed" });
  expect(await other.json("watch")).toMatchObject({ exit: 0, findings: [{ subject: id }], data: { drift: 0 } });
  for (const command of [
    "finish --outcome failed",
    "scope add src",
    "scope remove docs",
    "handover --close",
    "start --adopt",
  ])
    expect((await other.run(command, { input: NOTES })).exit, command).toBe(15);
  expect(await done(other, "checkpoint mine")).toMatchObject({ task: null });
  expect(other.read(RECORD)).toBe(record);
  expect((await other.run("start mine --scope src")).stdout).toContain("only this working copy's record is replaced");
  expect(repo.read(RECORD)).toBe(record);
  expect((await done(repo, "peers")).peers).toHaveLength(2);
});

test("start never replaces a record that it reaches through a link to another checkout", async () => {
  const { repo, id } = await withTask();
  const other = await repo.worktree("other");
  symlinkSync(repo.path(".ai"), other.path(".ai"));
  expect(await other.json("start mine --scope src")).toMatchObject({ exit: 15, failing: [id] });
});

test("a record with no worktree, or with a link to this one, is this checkout's", async () => {
  const { repo } = await withTask();
  symlinkSync(repo.root, repo.path("../alias"));
  const record = repo.read(RECORD);
  for (const line of ["", `worktree: ${repo.path("../alias")}/\n`]) {
    repo.write({ [RECORD]: record.replace(/^worktree:.*\n/m, line), "src/app.ts": "changed" });
    expect(await repo.json("check")).toMatchObject({ exit: 10, failing: ["src/app.ts"] });
  }
});

test("a moved checkout takes its task back, with its questions, its handover and one entry", async () => {
  const { repo, id } = await withTask();
  await done(repo, "question add why");
  await done(repo, "handover", { input: NOTES });
  const moved = new Checkout(repo.path("../moved"), repo.box);
  renameSync(repo.root, moved.root);
  expect((await moved.json("finish --outcome partial")).findings[0].remedy).toContain("start --adopt");
  expect(await done(moved, "start --adopt")).toMatchObject({ id });
  expect((await done(moved, "peers")).peers).toMatchObject([{ checkout: moved.root, task: id }]);
  expect((await done(moved, "handover --resolve")).handover.task).toBe(id);
  expect(await moved.json("finish --outcome completed")).toMatchObject({ exit: 10, failing: ["1"] });
});

test("a copied folder cannot adopt a task that its original still has", async () => {
  const { repo, id } = await withTask();
  cpSync(repo.root, repo.path("../copy"), { recursive: true });
  expect(await repo.json("--repo ../copy start --adopt")).toMatchObject({ exit: 15, failing: [id] });
});

test("a fresh checkout reports absence, and reading writes nothing", async () => {
  const repo = await repository();
  const readers = ["check", "finish --check", "watch", "history", "handover --resolve", "peers"];
  for (const command of [...readers, "question list", "decision list", "session list"])
    expect(await repo.json(command), command).toMatchObject({ exit: 0, findings: [{ level: "INFO" }] });
  await done(repo, "context");
  for (const command of ["finish --outcome completed", "scope add src"])
    expect((await repo.run(command)).exit).toBe(12);
  expect([repo.exists(".ai"), keptInGit(repo)]).toEqual([false, []]);
});

test("start computes the identity, and git ignores the state without a line in .gitignore", async () => {
  const { repo, id } = await withTask();
  const head = await repo.git("rev-parse HEAD");
  expect(id).toMatch(/^t-\d{14}-[0-9a-f]{4}$/);
  expect(parse(repo.read(RECORD))).toMatchObject({ repository_id: head, worktree: repo.root, branch: "feature", head });
  expect(await repo.git("status --porcelain")).toBe("");
});

test("a second start is refused, and --replace archives the first", async () => {
  const { repo, id } = await withTask();
  const record = repo.read(RECORD);
  expect(await repo.json("start next --scope src")).toMatchObject({ exit: 15, failing: [id] });
  await done(repo, "start next --scope src --replace");
  expect(repo.read(`${STATE}/tasks/${id}.yaml`)).toBe(record);
  expect((await done(repo, "peers")).peers).toMatchObject([{ intent: "next" }]);
});

test("a scope is files, folders and globs, typed from any folder, and some files are in every scope", async () => {
  const repo = await repository({ ...FILES, [POLICY]: "scope: { always: [CHANGELOG.md] }" });
  const { scope } = await done(repo, ["start", "x", "--scope", "./a/,*.{js,ts}", "--scope", "../app/[id]"], {
    cwd: "src",
  });
  expect(scope).toEqual(["src/a", "src/*.{js,ts}", "app/[id]"]);
  const inside = ["src/a/b c.md", "src/new.js", "app/[id]/é.tsx", "CHANGELOG.md", "yarn.lock", ".ai/repo/rules/x.md"];
  repo.write(Object.fromEntries([...inside, "src/ab/x.md", "app/i/x"].map((path) => [path, "text"])));
  expect(await repo.json("check")).toMatchObject({ exit: 10, failing: ["app/i/x", "src/ab/x.md"] });
  await done(repo, "scope add app src/ab");
  await done(repo, "scope remove src/a");
  expect((await repo.json("check")).failing).toEqual(["src/a/b c.md"]);
  for (const wrong of ["scope add ../outside", "scope remove nothing", "start x --replace", "finish --outcome done"])
    expect((await repo.run(wrong)).exit, wrong).toBe(2);
});

test("a scope change keeps every key of the identity on an unborn branch", async () => {
  const repo = await repository(null);
  await startIn(repo, ".");
  await done(repo, "scope add src");
  expect(parse(repo.read(RECORD))).toMatchObject({ scope: [".", "src"], branch: "main", head: null });
});

test("completed needs the scope kept, no open question and a passing verify", async () => {
  const { repo, id } = await withTask({ [POLICY]: "verify: echo not yet; test -e docs/proof\n" });
  const finish = (...flags) => repo.json(["finish", "--outcome", "completed", ...flags]);
  repo.write({ "stray.txt": "text" });
  await done(repo, "question add why");
  expect(await finish()).toMatchObject({ exit: 10, failing: ["stray.txt", "1"] });
  repo.write({ "stray.txt": null });
  await done(repo, "question resolve 1 --answer because");
  expect((await finish()).findings).toMatchObject([
    { category: "verify", message: expect.stringContaining("not yet") },
  ]);
  expect((await finish("--verify-command", "")).exit).toBe(10);
  repo.write({ "docs/proof": "" });
  expect((await finish("--verify-command", "exit 3")).exit).toBe(10);
  expect((await finish()).exit).toBe(0);
  expect(parse(repo.read(`${STATE}/tasks/${id}.yaml`))).toMatchObject({ outcome: "completed" });
  expect([repo.exists(RECORD), (await done(repo, "peers")).peers]).toEqual([false, []]);
});

test("another outcome needs nothing, and an earlier task's question holds up no later one", async () => {
  const { repo } = await withTask();
  await done(repo, "question add why");
  repo.write({ "stray.txt": "text" });
  await done(repo, "finish --outcome blocked --verify-command false");
  await startIn(repo);
  expect(await done(repo, "finish --outcome completed")).toMatchObject({ active: false });
});

test("watch reports scope, a changed branch and an overdue checkpoint", async () => {
  const { repo } = await withTask();
  await done(repo, "watch");
  repo.write({ "stray.txt": "", [RECORD]: repo.read(RECORD).replace(/started_at: \d{4}/, "started_at: 2020") });
  await repo.git("switch -qc other");
  const drift = async () => (await repo.json("watch")).findings.map(({ category }) => category);
  expect(await drift()).toEqual(["scope", "branch", "checkpoint"]);
  await done(repo, "checkpoint");
  expect(await repo.json("watch")).toMatchObject({ exit: 11, data: { drift: 2 } });
});

test.each(["id: [torn", "", "version: 1\nid: t-1\n", "version: 2\nid: t-1\n", `id: ${"x".repeat(300_000)}`])(
  "a damaged record is named, and --replace keeps its bytes (%#)",
  async (text) => {
    const repo = await repository();
    repo.write({ [RECORD]: text });
    const failing = [expect.stringContaining("current.yaml")];
    expect(await repo.json("check")).toMatchObject({ exit: 12, failing });
    expect(await repo.json("context")).toMatchObject({ exit: 0, warning: failing });
    await done(repo, "start x --scope docs --replace");
    expect((await repo.sh(`cat ${STATE}/tasks/*`)).stdout).toBe(text);
  },
);

test("the older layout's task, ledger and handover open after migrate", async () => {
  const repo = await repository({
    ...FILES,
    ".majordomus/policy.yaml": "version: 1\nprofiles: {}\n",
    ".majordomus/state/current.yaml":
      "id: t-1\r\ntask: old work\r\nscope: docs, lib\r\noutcome: active\r\nowner: a\r\n",
    ".majordomus/state/ledger.jsonl": '{"ts":"2026-01-01T00:00:00Z","event":"task.started","task_id":"t-1"}\n',
    ".majordomus/state/handovers/old.md": `---\ncreated_at: 2026-01-01T00:00:00Z\nbranch: main\n---\n${NOTES}`,
  });
  await done(repo, "migrate");
  await repo.commit();
  repo.write({ "src/app.ts": "changed" });
  expect(await repo.json("check")).toMatchObject({ failing: ["src/app.ts"], data: { scope: ["docs", "lib"] } });
  expect((await done(repo, "context")).briefing).toMatch(/"old work".*Half done/s);
  expect((await done(repo, "history")).events).toMatchObject([{ task_id: "t-1" }]);
  await done(repo, "handover --derive --close");
  expect(await done(repo, "handover --resolve")).toMatchObject({
    handover: { derived: false },
    derived_since: { derived: true },
  });
});

test("an older record that was finished in place is no task, and is archived by the next", async () => {
  const repo = await repository();
  repo.write({ [RECORD]: "id: t-1\noutcome: completed\n" });
  expect(await done(repo, "check")).toMatchObject({ task: null });
  await startIn(repo);
  expect((await repo.sh(`cat ${STATE}/tasks/*`)).stdout).toContain("id: t-1");
});

test("the command that widens the scope can be pasted in any folder", async () => {
  const { repo } = await withTask();
  repo.write({ "stray.txt": "text" });
  const { remedy } = (await repo.json("check", { cwd: "src" })).findings[0];
  await repo.sh(remedy.match(/majordomus scope .*/)[0], { cwd: "src" });
  await done(repo, "check");
});

test("a folder after --scope is never taken for the title", async () => {
  expect(await (await repository(FILES)).run("start --scope src docs")).toMatchObject({ exit: 2 });
});

test("verify is over when its command is, whatever that left running", async () => {
  const { repo } = await withTask();
  const verify = "mkfifo ../held; cat ../held & echo why >&2; false";
  const { findings } = await repo.json(["finish", "--outcome", "completed", "--verify-command", verify]);
  await repo.sh(": > ../held");
  expect(findings[0].message).toBe('exited with 1, ending in "why"');
});

test("a verify command that a signal ends is not said to have exited", async () => {
  const { repo } = await withTask();
  const { findings } = await repo.json(["finish", "--outcome", "completed", "--verify-command", "kill -9 $$"]);
  expect(findings[0].message).toBe('was killed, ending in "the shell was ended by SIGKILL"');
});

test("a sparse checkout keeps to the policy that it left off the disk, and generates nothing", async () => {
  const repo = await repository({ ...FILES, [POLICY]: 'verify: "false"\n' });
  await repo.git("sparse-checkout set docs");
  await startIn(repo);
  expect(repo.exists(POLICY)).toBe(false);
  expect(await repo.json("finish --outcome completed")).toMatchObject({ exit: 10, failing: ["false"] });
  expect(await repo.json("generate")).toMatchObject({ exit: 12, failing: [".ai/repo"] });
});
