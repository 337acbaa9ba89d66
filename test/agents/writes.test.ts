import { mkdirSync, readdirSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { policy } from "../support/policy.ts";
import { preloading } from "../support/preloading.ts";
import { repository } from "../support/repository.ts";
import {
  CLIENTS,
  call,
  eventFrom,
  heardBy,
  patchOf,
  SILENT,
  send,
  THROUGH,
  throughUnchecked,
  write,
  writeFrom,
} from "./clients.ts";

const FILES = { "src/a.ts": "a\n", "lib/b.ts": "b\n", ".gitignore": "build/\n" };

async function withTask(scope = "src", files = {}) {
  const repo = await repository({ ...FILES, ...files });
  await repo.run(["start", "work", "--scope", scope]);
  return repo;
}

async function withRival(files = {}) {
  const repo = await repository({ ...FILES, ...files });
  await repo.branch("theirs", { "src/release/plan.ts": "theirs\n" });
  await repo.start("mine");
  return repo;
}

const use = (client, repo, tool_name, tool_input) =>
  call(client, repo, eventFrom(client, repo, "before", { tool_name, tool_input }));

test("a write outside the scope is blocked, and the way through is named", async () => {
  const repo = await withTask();
  expect((await write("claude", repo, "lib/b.ts")).blocked).toMatch(
    /lib\/b\.ts — is outside the scope.*majordomus --repo .* scope add lib\/b\.ts/,
  );
  await repo.run("scope add lib/b.ts");
  expect(await write("claude", repo, "lib/b.ts")).toMatchObject(SILENT);
});

test("what check would pass is not blocked", async () => {
  const repo = await withTask("src", policy("scope: { always: [CHANGELOG.md] }"));
  for (const path of [
    "src/new.ts",
    "CHANGELOG.md",
    "package-lock.json",
    ".ai/repo/rules/a.md",
    "build/out.js",
    ".git/info/exclude",
    repo.path("../outside.txt"),
  ]) {
    expect(await write("claude", repo, path), path).toMatchObject(SILENT);
  }
});

const NO_PROCESSES = `
const processes = require("node:child_process");
const refuse = () => process.exit(99);
processes.ChildProcess.prototype.spawn = refuse;
for (const name of ["spawnSync", "execSync", "execFileSync"]) processes[name] = refuse;`;

for (const scope of ["src", "src/**/*.ts", "."]) {
  test(`a later edit within the scope ${scope} starts no process`, async () => {
    const repo = await withTask(scope, policy("scope: { always: [docs/**/*.md] }\nverify: npm test"));
    const { env } = preloading(repo, NO_PROCESSES);
    for (const client of CLIENTS) {
      for (const options of [{}, { env }]) {
        for (const moment of ["before", "after"])
          expect(await send(client, repo, writeFrom(client, repo, "src/a.ts", moment), options)).toMatchObject(SILENT);
      }
    }
    expect((await write("claude", repo, "src/new.ts", { env })).exit).toBe(99);
  });
}

for (const place of ["../feature", ".claude/worktrees/feature"]) {
  test(`the task of the worktree at ${place} decides, though the agent started in the main checkout`, async () => {
    const repo = await withTask("src");
    const worktree = await repo.worktree("feature", { path: repo.path(place) });
    const env = { CLAUDE_PROJECT_DIR: repo.root };
    expect(await write("claude", repo, worktree.path("lib/b.ts"), { env })).toMatchObject(SILENT);
    await worktree.run("start other --scope lib");
    expect(await write("claude", repo, worktree.path("lib/b.ts"), { env })).toMatchObject(SILENT);
    expect((await write("claude", repo, worktree.path("src/a.ts"), { env })).blocked).toContain("(lib)");
    expect((await write("codex", repo, `${place}/src/a.ts`)).blocked).toContain("(lib)");
  });
}

test("a record that was copied from another checkout enforces nothing, and a damaged one is named", async () => {
  const repo = await withTask();
  const worktree = await repo.worktree("copy");
  const record = ".ai/local/state/current.yaml";
  worktree.write({ [record]: repo.read(record) });
  expect(await write("claude", worktree, "lib/b.ts")).toMatchObject(SILENT);
  repo.write({ [record]: "scope: [" });
  expect(await write("claude", repo, "lib/b.ts")).toMatchObject({
    ...throughUnchecked(record),
    told: expect.stringContaining(record),
  });
});

test("a write goes through a symbolic link, and a deletion takes the link itself", async () => {
  const repo = await withTask();
  symlinkSync("../lib/b.ts", repo.path("src/link.ts"));
  expect((await write("cursor", repo, "src/link.ts")).blocked).toContain("lib/b.ts");
  expect(await use("cursor", repo, "Delete", { file_path: repo.path("src/link.ts") })).toMatchObject(SILENT);
});

test("a stray file of the task's can be deleted, but not one that was there before", async () => {
  const repo = await repository(FILES);
  repo.write({ "notes.txt": "the user's\n" });
  await repo.run("start work --scope src");
  repo.write({ "scratch.txt": "the agent's\n" });
  const remove = (path) => use("cursor", repo, "Delete", { file_path: repo.path(path) });
  expect(await remove("scratch.txt")).toMatchObject(SILENT);
  expect((await remove("notes.txt")).blocked).toContain("notes.txt");
  expect((await remove("lib/b.ts")).blocked).toContain("lib/b.ts");
});

test("every file of a patch is judged: added, updated, moved and deleted", async () => {
  const repo = await withTask("src", { "lib/c.ts": "c\n", "lib/d.ts": "d\n" });
  const patch = patchOf(
    ...["*** Add File: lib/new.ts", "+x"],
    ...["*** Update File: lib/b.ts", "@@", "-b", "+x"],
    ...["*** Update File: src/a.ts", "*** Move to: lib/moved.ts", "@@", "+x"],
    ...["*** Update File: lib/c.ts", "*** Move to: src/c.ts", "@@", "+x"],
    "*** Delete File: lib/d.ts",
  );
  for (const { blocked } of [
    await use("codex", repo, "apply_patch", { command: patch }),
    await use("vscode", repo, "apply_patch", { input: patch }),
  ]) {
    expect(blocked.match(/(?<=FAIL scope {2})\S+/g)).toEqual([
      "lib/new.ts",
      "lib/b.ts",
      "lib/moved.ts",
      "lib/c.ts",
      "lib/d.ts",
    ]);
  }
});

test("each client's other writing tools are guarded, and its reading tools are not", async () => {
  const repo = await withTask();
  const path = repo.path("lib/b.ts");
  for (const [client, tool, input] of [
    ["claude", "Edit", { file_path: path }],
    ["claude", "MultiEdit", { file_path: path }],
    ["claude", "NotebookEdit", { notebook_path: path }],
    ["gemini", "replace", { file_path: path }],
    ["vscode", "replace_string_in_file", { filePath: path }],
    ["vscode", "insert_edit_into_file", { filePath: path }],
    ["vscode", "edit_notebook_file", { filePath: path }],
    [
      "vscode",
      "multi_replace_string_in_file",
      { replacements: [{ filePath: repo.path("src/a.ts") }, { filePath: path }] },
    ],
  ]) {
    expect((await use(client, repo, tool, input)).blocked, tool).toContain("lib/b.ts");
  }
  expect(await use("vscode", repo, "read_file", { filePath: path })).toMatchObject(SILENT);
  expect(await use("cursor", repo, "Read", { file_path: path })).toMatchObject(SILENT);
});

test("Cursor and VS Code are answered in their own dialect when they run Claude Code's hook", async () => {
  const repo = await withTask();
  for (const client of ["cursor", "vscode"]) {
    const input = `\ufeff${JSON.stringify(writeFrom(client, repo, "lib/b.ts"))}`;
    const borrowed = heardBy(client, await repo.run("hook claude", { input }));
    expect(borrowed.blocked).toContain("lib/b.ts");
    expect(borrowed).toEqual(await write(client, repo, "lib/b.ts"));
  }
});

test("a new file that a branch has is blocked, with the advice to read it and never to rename", async () => {
  const repo = await withRival();
  const { blocked } = await write("claude", repo, "src/release/plan.ts");
  expect(blocked).toMatch(
    /theirs.*read it \(git show \S*theirs:src\/release\/plan\.ts\), then build on it \(git merge theirs .*or stop and ask/,
  );
  expect(blocked).not.toMatch(/name/);
  await repo.run('accept src/release/plan.ts --why "two attempts"');
  expect(await write("claude", repo, "src/release/plan.ts")).toMatchObject({
    ...THROUGH,
    told: expect.stringContaining("two attempts"),
  });
});

test("a new folder that a branch also creates is only noted, also after mkdir", async () => {
  const repo = await withRival();
  const noted = { ...THROUGH, told: expect.stringMatching(/src\/release — is a new folder on both sides.*theirs/) };
  expect(await write("claude", repo, "src/release/run.ts")).toMatchObject(noted);
  mkdirSync(repo.path("src/release/steps"), { recursive: true });
  const outcome = await write("vscode", repo, "src/release/run.ts");
  expect(outcome).toMatchObject(noted);
  expect(outcome.stdout).not.toContain("permissionDecision");
});

test("a file of the merge base that is deleted and written again is not new", async () => {
  const repo = await withRival();
  await repo.commitOn("main", { "src/release/plan.ts": "the base's\n" });
  await repo.git("merge -q main");
  repo.write({ "src/release": null });
  expect(await write("claude", repo, "src/release/plan.ts")).toMatchObject(THROUGH);
});

test("a note about a write that the user declined comes with the next one, and once", async () => {
  const repo = await withRival();
  await send("gemini", repo, writeFrom("gemini", repo, "src/release/run.ts"));
  expect((await write("gemini", repo, "src/release/steps.ts")).told).toMatch(/^[^\n]*new folder on both sides[^\n]*$/);
  expect(await write("gemini", repo, "src/release/run.ts")).toMatchObject(SILENT);
});

test("a peer's scope is noted at a new file, and the agent's own is not", async () => {
  const repo = await repository(FILES);
  await repo.run('announce "my part" --scope lib');
  await (await repo.worktree("peer")).run('announce "their part" --scope src');
  expect((await write("claude", repo, "src/new.ts")).told).toContain('"their part"');
  expect(await write("claude", repo, "lib/new.ts")).toMatchObject(SILENT);
});

test("the scope and path guards can warn, or be off", async () => {
  const repo = await withRival();
  await repo.run("start work --scope lib");
  repo.write(policy("guard: { scope: warn, paths: warn }"));
  expect(await write("claude", repo, "src/release/plan.ts")).toMatchObject({
    ...THROUGH,
    told: expect.stringMatching(/outside the scope.*\n.*theirs added it/),
  });
  repo.write(policy("guard: { scope: off, paths: off }"));
  expect(await write("claude", repo, "src/release/plan.ts")).toMatchObject(SILENT);
});

test("an edit keeps the checkout's board entry alive", async () => {
  const repo = await withTask();
  const folder = ".git/majordomus/entries";
  const entry = repo.path(`${folder}/${readdirSync(repo.path(folder)).find((name) => name.endsWith(".json"))}`);
  utimesSync(entry, 1000, 1000);
  await write("claude", repo, "src/a.ts");
  expect(statSync(entry).mtimeMs).toBeGreaterThan(Date.now() - 3_600_000);
});

test.each(["merge", "rebase"])("a conflict outside the scope can be resolved during git %s", async (command) => {
  const repo = await repository(FILES);
  await repo.start("mine", { "lib/b.ts": "from before the task\n" });
  await repo.run("start work --scope src");
  await repo.commitOn("main", { "lib/b.ts": "the base's\n" });
  expect(await repo.exec("git", [command, "main"])).toMatchObject({ exit: 1 });
  expect(await write("claude", repo, "lib/b.ts")).toMatchObject(THROUGH);
  expect(await repo.run("check")).toMatchObject({ exit: 0 });
  expect(await write("claude", repo, "lib/other.ts")).toMatchObject({ exit: 2 });
});

test("the command that widens a scope works from wherever the agent stands", async () => {
  const repo = await repository(FILES);
  const worktree = await repo.worktree("other");
  await worktree.run("start work --scope src");
  const { blocked } = await write("claude", repo, worktree.path("lib/b.ts"));
  expect(await repo.sh(blocked.match(/majordomus --repo \S+ scope .*/)[0], { cwd: "src" })).toMatchObject({ exit: 0 });
  expect(await write("claude", repo, worktree.path("lib/b.ts"))).toMatchObject(THROUGH);
});

test("a taken path blocks a numbered document, though numbers only warn", async () => {
  const repo = await repository({ "docs/adr/0001-a.md": "# 1\n", ...policy("guard: { numbers: warn }") });
  await repo.branch("theirs", { "docs/adr/0002-b.md": "# 2\n" });
  expect(await write("claude", repo, "docs/adr/0002-b.md")).toMatchObject({ exit: 2 });
});
