import { chmodSync, cpSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { tools } from "../support/policy.ts";
import { preloading, READ_ONLY } from "../support/preloading.ts";
import { Checkout, repository } from "../support/repository.ts";
import { BIN } from "../support/sandbox.ts";
import {
  calls,
  OWN_LINE,
  project,
  STAND_IN,
  snapshot,
  tryCommit,
  unguarded,
  uninstall,
  warnings,
  writeScript,
} from "./support.ts";

const [DOCTOR, FINISH] = ["doctor --staged", "finish --check --committed"];

test("a commit, a merge and a push each reach their guard", async () => {
  const repo = await project();
  await repo.branch("side", { "side.txt": "side" });
  await repo.publish();
  expect(await repo.run("wire")).toMatchObject({ exit: 0 });
  await tryCommit(repo);
  await repo.git("merge -q side");
  await repo.git("push -q origin main");
  expect(calls(repo)).toEqual([DOCTOR, DOCTOR, FINISH]);
  expect(await warnings(repo)).toEqual([]);
});

test("a hook blocks on what the guard found, and never because it could not look", async () => {
  const repo = await project();
  await repo.run("wire");
  for (const VERDICT of ["10", "11", "15"]) expect((await tryCommit(repo, { VERDICT })).exit).toBe(1);
  for (const VERDICT of ["1", "2", "12", "13", "127"]) expect((await tryCommit(repo, { VERDICT })).exit).toBe(0);
});

test.each([
  ["ends in exit 0", `#!/bin/sh\n${OWN_LINE}\nexit 0\n`],
  ["ends in exec, with no last line end", `#!/usr/bin/env bash\nset -euo pipefail\nexec ${OWN_LINE}`],
  ["stops on any error", `#!/bin/sh -e\n${OWN_LINE}\n`],
  ["has no #! line", `${OWN_LINE}\n`],
  ["has CRLF below its first line", `#!/bin/sh\n${OWN_LINE} #\r\n`],
])("a hand-written hook that %s still runs, and gets its bytes back", async (_name, hook) => {
  const repo = await project();
  writeScript(repo, ".git/hooks/pre-commit", hook);
  await repo.run("wire");
  expect(await tryCommit(repo, { VERDICT: "12" })).toMatchObject({ exit: 0 });
  expect(calls(repo)).toEqual([DOCTOR, "mine"]);
  expect(await tryCommit(repo, { VERDICT: "10" })).toMatchObject({ exit: 1 });
  expect(await warnings(repo)).toEqual([]);
  await repo.run("unwire");
  expect(repo.read(".git/hooks/pre-commit")).toBe(hook);
});

test("the user's pre-push hook gets all of its input and arguments, and a deletion is not judged", async () => {
  const repo = await project();
  const remote = await repo.publish();
  writeScript(repo, ".git/hooks/pre-push", '#!/bin/sh\n{ echo "$@"; cat; } > .git/seen\n');
  await repo.sh(
    "for n in $(awk 'BEGIN { while (n++ < 700) print n }'); do echo \"create refs/tags/\\$x-$n HEAD\"; done | git update-ref --stdin",
  );
  await repo.git("push -q --dry-run origin --tags");
  const unwired = repo.read(".git/seen");
  await repo.run("wire");
  await repo.git("push -q origin --tags", { env: { ANSWER: "reads its input" } });
  expect(repo.read(".git/seen")).toBe(unwired);
  expect(unwired.split("\n")).toHaveLength(702);
  expect(calls(repo)).toEqual([FINISH]);

  await repo.git("push -q origin main");
  expect(repo.read(".git/seen")).toBe(`origin ${remote.root}\n`);
  const refusing = { env: { VERDICT: "10" } };
  expect(await repo.exec("git", "push -q origin :$x-1", refusing)).toMatchObject({ exit: 0 });
  expect(repo.read(".git/seen")).toContain("(delete) ");
  expect(await repo.exec("git", "push -q origin :$x-2 main:other", refusing)).toMatchObject({ exit: 1 });
});

test.each([
  ["is not a shell script", "#!/usr/bin/env node\nconsole.log(1)\n", 0o755],
  ["is not executable", "#!/bin/sh\nexit 1\n", 0o644],
  ["is not UTF-8", Buffer.from("#!/bin/sh\n# caf\xe9\n", "latin1"), 0o755],
])("a hook that %s is named and left alone, and the rest is wired", async (reason, hook, mode) => {
  const repo = await project();
  repo.write({ ".git/hooks/pre-commit": hook });
  chmodSync(repo.path(".git/hooks/pre-commit"), mode);
  const before = snapshot(repo.path(".git/hooks/pre-commit"));
  const result = await repo.json("wire");
  expect(result).toMatchObject({ exit: 15, failing: [".git/hooks/pre-commit"] });
  expect(result.findings.at(-1).message).toContain(reason);
  expect(snapshot(repo.path(".git/hooks/pre-commit"))).toEqual(before);
  expect(repo.exists(".git/hooks/pre-push")).toBe(true);
});

test("one script that several hooks link to runs each guard under its own name", async () => {
  const repo = await project();
  await repo.publish();
  writeScript(repo, "scripts/hook", `#!/bin/sh\n${OWN_LINE}\n`);
  for (const hook of ["pre-commit", "pre-push", "post-commit"])
    symlinkSync("../../scripts/hook", repo.path(`.git/hooks/${hook}`));
  await repo.run("wire");
  await tryCommit(repo);
  await repo.git("push -q origin main");
  expect(calls(repo)).toEqual([DOCTOR, "mine", "mine", FINISH, "mine"]);
  expect(await warnings(repo)).toEqual([]);
  await repo.run("unwire");
  expect(repo.read("scripts/hook")).toBe(`#!/bin/sh\n${OWN_LINE}\n`);
});

test("nothing is written through a link or a global core.hooksPath that leads out of the project", async () => {
  const repo = await project();
  writeScript(repo, "../home/hooks/pre-commit", "#!/bin/sh\n");
  symlinkSync(join(repo.env.HOME, "hooks/pre-commit"), repo.path(".git/hooks/pre-commit"));
  const before = snapshot(join(repo.env.HOME, "hooks"));
  expect(await repo.json("wire")).toMatchObject({ exit: 15, failing: [".git/hooks/pre-commit"] });
  await repo.git("config --global core.hooksPath ~/hooks");
  const result = await repo.run("wire");
  expect(result).toMatchObject({ exit: 15, stdout: expect.stringContaining("git config core.hooksPath") });
  expect(snapshot(join(repo.env.HOME, "hooks"))).toEqual(before);
  expect(repo.read(".git/config")).not.toContain("hooksPath");
  expect(await warnings(repo)).toHaveLength(3);
});

test("a tracked hooks folder gets no path of this machine, and a checkout that lacks the calls is named", async () => {
  const repo = await project();
  await repo.git("config core.hooksPath .githooks");
  const older = await repo.worktree("older");
  expect(await unguarded(repo)).toEqual([]);
  await repo.run("wire");
  await tryCommit(repo);
  expect(calls(repo)).toEqual([DOCTOR]);
  expect(repo.read(".githooks/pre-commit")).not.toMatch(new RegExp(`${repo.box.folder}|${dirname(BIN)}`));
  expect(await unguarded(repo)).toMatchObject([{ level: "WARN", subject: older.root }]);
});

test("wiring a linked worktree guards the whole clone", async () => {
  const repo = await project();
  writeScript(repo, ".git/hooks/pre-commit", `#!/bin/sh\n${OWN_LINE}\n`);
  const linked = await repo.worktree("linked");
  await linked.run("wire");
  await tryCommit(linked);
  await tryCommit(repo);
  expect(calls(repo)).toEqual([DOCTOR, "mine", DOCTOR, "mine"]);
  await repo.run("unwire");
  expect(repo.read(".git/hooks/pre-commit")).toBe(`#!/bin/sh\n${OWN_LINE}\n`);
});

test("a hooks folder in the main checkout is wired from there, not from a worktree", async () => {
  const repo = await project();
  await repo.git(["config", "core.hooksPath", repo.path(".githooks")]);
  const linked = await repo.worktree("linked");
  expect(await linked.run("wire")).toMatchObject({
    exit: 15,
    stdout: expect.stringContaining(`--repo ${repo.root} wire`),
  });
  await repo.run("wire");
  expect(await linked.run("wire")).toMatchObject({ exit: 0 });
});

test("for init, what cannot be wired is a warning", async () => {
  const repo = await project({ ...tools("claude"), ".mcp.json": "{" });
  const { exit, findings } = await repo.json("init");
  expect(exit).toBe(0);
  expect(findings.find(({ level }) => level === "WARN")).toMatchObject({ subject: ".mcp.json" });
});

/** Loaded into the command, it stands for a sandbox that mounts the git directory read-only. */
test("where the git directory cannot be written, that is named and the project's files are wired", async () => {
  const repo = await project(tools("claude"));
  repo.write({ ".git/config.lock": "" });
  const result = await repo.json("wire", preloading(repo, READ_ONLY));
  expect(result).toMatchObject({ exit: 15, data: { changed: [".claude/settings.json", ".mcp.json"] } });
  expect(result.failing).toEqual(expect.arrayContaining([".git/hooks/pre-commit", "git config"]));
});

test("a bare layout is wired from its git directory", async () => {
  const bare = await (await project(tools("claude"))).clone("bare.git", "--bare");
  const checkout = await bare.worktree("work");
  expect(await bare.run("wire")).toMatchObject({ exit: 0, stdout: expect.stringContaining("in a checkout") });
  expect(bare.exists(".claude")).toBe(false);
  await tryCommit(checkout);
  expect(calls(checkout)).toEqual([DOCTOR]);
  await checkout.run("wire");
  expect(await warnings(checkout)).toEqual([]);
});

test("a dry run and a second run change nothing, and unwire gives back every byte", async () => {
  const repo = await project(tools("claude", "codex", "gemini", "cursor", "vscode"));
  mkdirSync(repo.path(".cursor"));
  rmSync(repo.path(".git/hooks"), { recursive: true });
  const before = snapshot(repo.root);
  const planned = await repo.json("wire --ci github --dry-run");
  expect(snapshot(repo.root)).toEqual(before);
  expect((await repo.json("wire --ci github")).data.changed).toEqual(planned.data.changed);
  const wired = snapshot(repo.root);
  expect((await repo.json("wire --ci github")).data.changed).toEqual([]);
  await repo.run("unwire --dry-run");
  expect(snapshot(repo.root)).toEqual(wired);
  expect(await repo.run("unwire")).toMatchObject({ exit: 0 });
  expect(snapshot(repo.root)).toEqual(before);
});

test("unwire keeps what was added to a hook since, and works while the policy is invalid", async () => {
  const repo = await project();
  await repo.run("wire");
  repo.write({ ".git/hooks/pre-push": `${repo.read(".git/hooks/pre-push")}npm test\n`, ...tools("nonsense") });
  expect(await repo.run("unwire")).toMatchObject({ exit: 0 });
  expect(repo.read(".git/hooks/pre-push")).toBe("#!/bin/sh\nnpm test\n");
  expect(repo.exists(".git/hooks/pre-commit")).toBe(false);
});

test("the merge driver keeps our side without majordomus, and a driver of the user's stays", async () => {
  const repo = await project({ ".gitattributes": "out.txt merge=derived\n", "out.txt": "base\n" });
  await repo.branch("side", { "out.txt": "theirs\n" });
  await repo.commit({ "out.txt": "ours\n" });
  await repo.run("wire");
  uninstall(repo);
  repo.write({ ".git/majordomus": null });
  await repo.git("merge -q side");
  expect(repo.read("out.txt")).toBe("ours\n");
  await repo.git("config merge.derived.driver my-driver");
  await repo.run("wire");
  await repo.run("unwire");
  expect(await repo.git("config merge.derived.driver")).toBe("my-driver");
});

test("hooks find the project's own install, also from a worktree that has no node_modules", async () => {
  const repo = await project({ ".gitignore": "node_modules\n" });
  await repo.run("wire");
  uninstall(repo);
  writeScript(repo, "node_modules/.bin/majordomus", STAND_IN);
  await tryCommit(repo);
  await tryCommit(await repo.worktree("fresh"));
  expect(calls(repo)).toEqual([DOCTOR, DOCTOR]);
});

test("hooks find the copy that wire was run from, and pass once it is gone", async () => {
  const repo = await project();
  uninstall(repo);
  const copy = new Checkout(join(repo.box.folder, "it's a clone"), repo.box);
  cpSync(dirname(BIN), copy.root, { recursive: true });
  await repo.exec(process.execPath, [copy.path("bin.cjs"), "wire"]);
  expect(await warnings(repo)).toEqual([]);
  copy.write({ "bin.cjs": "console.log(process.argv.slice(2).join(' ')); process.exit(10)" });
  expect(await tryCommit(await repo.worktree("linked"))).toMatchObject({ exit: 1, output: `${DOCTOR}\n` });
  copy.write({ "bin.cjs": null });
  expect(await tryCommit(repo)).toMatchObject({ exit: 0, output: "" });
  expect(await warnings(repo)).toMatchObject([{ message: expect.stringContaining("has moved") }]);
});

test("a dev dependency runs where Node is not on PATH, for git and for an agent", async () => {
  const repo = await project({ ".gitignore": "node_modules\n", ...tools("claude") });
  await repo.run("wire");
  uninstall(repo);
  const program = "#!/usr/bin/env node\nconsole.error('pinned'); process.exit(process.argv[2] === 'hook' ? 2 : 10);\n";
  writeScript(repo, "node_modules/.bin/majordomus", program);
  await repo.sh("mkdir ../bare && for each in sh git cat; do ln -s $(command -v $each) ../bare/; done");
  const desktop = { PATH: repo.path("../bare") };
  expect(await tryCommit(repo, desktop)).toMatchObject({ exit: 1, stderr: "pinned\n" });
  const [{ hooks }] = JSON.parse(repo.read(".claude/settings.json")).hooks.PreToolUse;
  expect(await repo.sh(hooks[0].command, { env: desktop })).toMatchObject({ exit: 2, stderr: "pinned\n" });

  await repo.sh("sed -i 's|^node=.*|node=/gone/node|' .git/majordomus/bin/majordomus");
  expect((await tryCommit(repo, desktop)).exit).toBe(0);
  expect(await warnings(repo)).toMatchObject([{ subject: "node", remedy: "majordomus wire" }]);
});

test("with no task, a push hears nothing, and the same check answers when it is typed", async () => {
  const repo = await repository();
  await repo.publish();
  await repo.run("wire");
  await repo.start("feature", { a: "a" });
  expect(await repo.exec("git", "push -q origin HEAD")).toMatchObject({ exit: 0, output: "" });
  expect((await repo.run("finish --check --committed")).stdout).toContain("no task is active");
});
