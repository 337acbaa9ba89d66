import { cpSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { keptInGit } from "../support/cache.ts";
import { preloading } from "../support/preloading.ts";
import { Checkout, repository } from "../support/repository.ts";

const OLD = {
  ".majordomus/policy.yaml": "version: [not valid\n",
  ".majordomus/state/current.yaml": "id: t-1\r\n",
  ".majordomus/state/ledger.jsonl": '{"event":"start"}\n',
  ".majordomus/state/handovers/één 1.md": "# Objective\n",
};

const newPath = (path) => path.replace(".majordomus/state", ".ai/local/state").replace(".majordomus", ".ai/repo");

async function expectMigrated(repo) {
  for (const [path, text] of Object.entries(OLD)) expect(repo.read(newPath(path))).toBe(text);
  expect(repo.exists(".majordomus")).toBe(false);
  await repo.git("add -A");
  expect(await repo.git("ls-files .majordomus .ai")).toBe(".ai/repo/policy.yaml");
}

test("the older layout moves after a backup, even with an invalid policy", async () => {
  const repo = await repository({ ...OLD, ".gitignore": "dist\r\nlogs" });
  const { exit, data, findings } = await repo.json("migrate");
  expect(exit).toBe(0);
  expect(findings[0].message).toContain(data.backup);
  for (const [path, text] of Object.entries(OLD)) expect(readFileSync(join(data.backup, path), "utf8")).toBe(text);
  await expectMigrated(repo);
  expect(repo.read(".gitignore")).toBe("dist\r\nlogs\r\n.ai/local/\r\n");
  expect(repo.read(".ai/local/.gitignore")).toBe("*\n");
  expect(await repo.json("migrate")).toMatchObject({ exit: 0, data: { backup: null, moved: [] } });
});

test("a dry run writes nothing", async () => {
  const repo = await repository(OLD);
  expect((await repo.json("migrate --dry-run")).data.moved).toHaveLength(4);
  expect(await repo.git("status --porcelain --ignored")).toBe("");
  expect(keptInGit(repo)).toEqual([]);
});

test("committed local state is untracked and kept, with a version that only the index had", async () => {
  const file = ".ai/local/state/current.yaml";
  const repo = await repository({ [file]: "committed" });
  await repo.sh(`printf staged > ${file} && git add -A && printf working > ${file} && echo /.ai/local > .gitignore`);
  const { data } = await repo.json("migrate");
  expect(await repo.git("ls-files .ai")).toBe("");
  expect(repo.read(file)).toBe("working");
  expect(readFileSync(join(data.backup, "staged", file), "utf8")).toBe("staged");
  expect(repo.read(".gitignore")).toBe("/.ai/local\n");
});

test("what it does not recognise stays where it is", async () => {
  const repo = await repository({ ...OLD, ".majordomus/notes.md": "mine" });
  symlinkSync("../notes.md", repo.path(".majordomus/state/link"));
  const result = await repo.json("migrate");
  expect(result).toMatchObject({ exit: 0, warning: [".majordomus"] });
  expect(repo.read(".majordomus/state/link")).toBe("mine");
  expect(await repo.git("ls-files .majordomus/notes.md")).not.toBe("");
});

test.each([
  [".ai/local/state/ledger.jsonl", "a differing file"],
  [".ai/local/state", "a file where a folder belongs"],
])("%s, %s, stops it before anything moves", async (path, text) => {
  const repo = await repository({ ...OLD, [path]: text });
  expect(await repo.json("migrate")).toMatchObject({ exit: 15, failing: [path] });
  expect(await repo.git("status --porcelain --ignored")).toBe("");
});

/** Loaded into the command, it kills it, or fails the write, at its Nth change to the disk. */
const FAULT = `
const fs = require("node:fs");
let left = Number(process.env.FAULT_AT);
for (const name of ["mkdirSync", "writeSync", "appendFileSync", "renameSync", "linkSync", "rmSync", "rmdirSync"]) {
  const real = fs[name];
  fs[name] = (...args) => {
    if (--left !== 0) return real(...args);
    require("node:process").stderr.write("fault");
    if (process.env.FAULT === "kill") process.kill(process.pid, "SIGKILL");
    throw Object.assign(new Error("no space left on device"), { code: "ENOSPC", syscall: name });
  };
}`;

test.each(["kill", "full disk"])(
  "after a %s at any write nothing is lost, and the next run finishes",
  async (fault) => {
    const original = await repository(OLD);
    let step = 0;
    for (let isHit = true; isHit; ) {
      const repo = new Checkout(original.path(`../at-${++step}`), original.box);
      cpSync(original.root, repo.root, { recursive: true });
      const { env } = preloading(repo, FAULT, { FAULT: fault, FAULT_AT: `${step}` });
      const stopped = await repo.run("migrate", { env });
      isHit = stopped.stderr.includes("fault");
      expect([0, 12, null]).toContain(stopped.exit);
      for (const [path, text] of Object.entries(OLD))
        expect(repo.read(repo.exists(path) ? path : newPath(path))).toBe(text);
      expect(await repo.run("migrate")).toMatchObject({ exit: 0 });
      await expectMigrated(repo);
      expect(readdirSync(repo.root).sort()).toEqual([".ai", ".git", ".gitignore"]);
    }
    expect(step).toBeGreaterThan(20);
  },
  300_000,
);
