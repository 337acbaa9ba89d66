import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import sample from "../formats/v1.json" with { type: "json" };
import { policy } from "../support/policy.ts";
import { repository } from "../support/repository.ts";
import { done, NOTES, POLICY, startIn } from "../tasks/support.ts";
import { snapshot } from "./support.ts";

const SKILL = { ".ai/repo/skills/ship/SKILL.md": "---\nname: ship\ndescription: Ships it\n---\nTag it.\n" };
const GENERATED = ".claude/skills/ship/SKILL.md";

async function adopted(files = {}) {
  const repo = await repository({ "docs/adr/0001-one.md": "# 1. One\n", ...files });
  repo.write(SKILL);
  await done(repo, "init --tools claude,codex,gemini,opencode,cursor,vscode");
  await repo.commit();
  return repo;
}

/** Removes the tool, and then all that it lists. */
async function removeEverything(repo, options = undefined) {
  const { exit, findings } = await repo.json("unwire --all", options);
  expect(exit).toBe(0);
  for (const { remedy } of findings.filter(({ remedy }) => remedy)) {
    expect(await repo.sh(remedy, options), remedy).toMatchObject({ exit: 0 });
  }
}

test("with the commands that it lists, the repository is as it was before init", async () => {
  const repo = await adopted({
    "AGENTS.md": "# Ours\r\n",
    ".gitignore": Buffer.from("caf\xe9\n", "latin1"),
    ".gitattributes": "*.png binary\n",
    ".ai/other-tool.md": "not ours\n",
  });
  await done(repo, "wire --ci github --from https://example.invalid/majordomus.git");
  await repo.start("feature", {});
  await startIn(repo);
  await done(repo, "adr next --reserve");
  await done(repo, "handover --share", { input: NOTES });
  await repo.git("config branch.feature.majordomus token");
  await removeEverything(repo, { cwd: "docs" });
  await repo.git("add -A");
  expect(await repo.git("diff --cached --stat main~")).toBe("");
  expect(await repo.git("status --porcelain --ignored")).not.toContain("!!");
  expect(
    (await repo.sh("find .git -path '*majordomus/*'; grep -r majordomus .git/config .git/info .git/hooks")).stdout,
  ).toBe("");
});

test("a dry run changes nothing and names the same, and a second run finds nothing to do", async () => {
  const repo = await adopted();
  await startIn(repo);
  const before = snapshot(repo.root);
  const planned = await done(repo, "unwire --all --dry-run");
  expect(snapshot(repo.root)).toEqual(before);
  expect(await done(repo, "unwire --all")).toEqual({ ...planned, dry_run: false });
  expect(planned.kept).toEqual([POLICY, ".ai/repo/skills", ".ai/local"]);
  const after = snapshot(repo.root);
  expect(await done(repo, "unwire --all")).toMatchObject({ changed: [], removed: [], kept: planned.kept });
  expect(snapshot(repo.root)).toEqual(after);
  expect(repo.exists(".git/majordomus")).toBe(false);
});

test.each([
  [GENERATED, (text) => `${text}Mind the tag.\n`],
  ["AGENTS.md", (text) => text.replace("<!-- majordomus:end", "Mind the tag.\n$&")],
  [".gitattributes", (text) => text.replace("# majordomus:end", "*.png binary\n$&")],
  ["CLAUDE.md", (text) => text.replace(/<!-- majordomus:end.*/, "Mind the tag.")],
  [".ai/repo/instructions.md", (text) => `${text}Mind the tag.\n`],
])("%s stays, and is named, with text that git does not have", async (path, edit) => {
  const repo = await adopted();
  const edited = edit(repo.read(path));
  repo.write({ [path]: edited });
  for (const _run of [1, 2]) expect((await done(repo, "unwire --all")).kept).toContain(path);
  expect(repo.read(path)).toBe(edited);
  expect(repo.exists("GEMINI.md")).toBe(false);
});

const LOCAL = ".claude/settings.local.json";
const EXCLUDE = ".git/info/exclude";

test("local settings that were only restyled go, with the line that hid them", async () => {
  const repo = await adopted();
  repo.write({ [LOCAL]: JSON.stringify(JSON.parse(repo.read(LOCAL)), null, 4) });
  expect((await done(repo, "unwire --all")).kept).not.toContain(EXCLUDE);
  expect([repo.exists(LOCAL), repo.read(EXCLUDE)]).toEqual([false, expect.not.stringContaining("majordomus")]);
});

test("local settings of a person's stay out of git, and the line that does it is named", async () => {
  const repo = await adopted();
  repo.write({ [LOCAL]: JSON.stringify({ ...JSON.parse(repo.read(LOCAL)), model: "mine" }) });
  for (const flags of [" --dry-run", "", ""])
    expect((await done(repo, `unwire --all${flags}`)).kept).toContain(EXCLUDE);
  expect(JSON.parse(repo.read(LOCAL))).toEqual({ model: "mine" });
  expect(await repo.git("status --porcelain -uall")).not.toContain(LOCAL);
  repo.write({ [LOCAL]: null });
  expect((await done(repo, "unwire --all")).kept).not.toContain(EXCLUDE);
  expect(repo.read(EXCLUDE)).not.toContain("majordomus");
});

test("what was never committed goes too, also while the policy is invalid", async () => {
  const repo = await repository();
  await done(repo, "init");
  repo.write(policy("tools: 7"));
  await done(repo, "unwire --all");
  expect(await repo.git("status --porcelain --ignored -uall")).toBe(`?? ${POLICY}`);
});

test("notes that only the spare had come back, and stay out of git", async () => {
  const repo = await adopted();
  await startIn(repo);
  await done(repo, "handover", { input: NOTES });
  await repo.git("clean -qfdx");
  await done(repo, "unwire --all");
  expect((await repo.sh("cat .ai/local/state/handovers/*")).stdout).toContain("Write the tests.");
  expect(await repo.git("status --porcelain -uall")).not.toContain(".ai/local");
});

test("the ignore line stays where a person had it first, or while local files depend on it", async () => {
  const theirs = await adopted({ ".gitignore": ".ai/local/\n" });
  await done(theirs, "unwire --all");
  expect(theirs.read(".gitignore")).toBe(".ai/local/\n");

  const repo = await adopted();
  repo.write({ ".ai/local/private.md": "mine\n" });
  expect((await done(repo, "unwire --all")).kept).toContain(".gitignore");
  await repo.sh("rm -r .ai && majordomus unwire --all");
  expect(repo.exists(".gitignore")).toBe(false);
});

test("nothing is removed through a link", async () => {
  const repo = await adopted();
  const outside = join(repo.box.folder, "outside");
  await repo.sh(`mkdir ${outside} && mv .claude/skills .ai/repo/ci ${outside}`);
  symlinkSync(join(outside, "skills"), repo.path(".claude/skills"));
  symlinkSync(join(outside, "ci"), repo.path(".ai/repo/ci"));
  const before = snapshot(outside);
  await done(repo, "unwire --all");
  expect(snapshot(outside)).toEqual(before);
});

test("another worktree is named and left as it is, until the tool is removed there too", async () => {
  const repo = await adopted();
  const busy = await repo.worktree("busy");
  await startIn(repo);
  await startIn(busy);
  await repo.git("clean -qfdx");
  const spare = repo.read(".git/majordomus/spare/current.yaml");
  const before = snapshot(repo.path(".claude/settings.json"));
  expect(await busy.json("unwire --all")).toMatchObject({ exit: 0, warning: [repo.root] });
  expect(snapshot(repo.path(".claude/settings.json"))).toEqual(before);
  await done(repo, "unwire");
  expect(await busy.json("unwire --all")).toMatchObject({ warning: [repo.root] });
  await done(repo, "unwire --all");
  expect(readFileSync(repo.path(".ai/local/state/current.yaml"), "utf8")).toBe(spare);
  expect(await busy.json("unwire --all")).toMatchObject({ warning: [] });
});

test("the remote's refs are listed and stay, and each command removes what it says", async () => {
  const repo = await adopted(policy("board: { remote: origin }"));
  const origin = await repo.publish();
  await repo.sh("majordomus announce work && majordomus adr next --reserve");
  const refs = async () => (await origin.git("for-each-ref --format=%(refname)")).split("\n");
  const [main, ...ofBoard] = await refs();
  const { data, findings } = await repo.json("unwire --all");
  expect([data.remote_refs, await refs()]).toEqual([ofBoard, [main, ...ofBoard]]);
  const [all, first] = findings.filter(({ category }) => category === "remote");
  await repo.sh(first.remedy);
  expect(await refs()).toEqual([main, ofBoard[1]]);
  await repo.sh(all.remedy);
  expect(await refs()).toEqual([main]);

  expect(await repo.json("unwire --all --offline")).toMatchObject({ exit: 0, warning: ["origin"] });
  await repo.git("remote set-url origin ../gone.git");
  expect(await repo.json("unwire --all")).toMatchObject({ exit: 0, warning: ["origin"] });
});

test("what 0.1.0 wrote and stored is removed", async () => {
  const repo = await repository(sample.committed);
  repo.write(sample.local);
  const { kept } = await done(repo, "unwire --all --offline");
  expect(kept).toEqual(expect.arrayContaining([".ai/local", ".git/majordomus/handovers"]));
  expect((await repo.sh("find . -type f -not -path './.git/*' -not -path './.ai/*' | sort")).stdout).toBe(
    "./.claude/settings.json\n./docs/adr/0001-start.md\n",
  );
  expect(JSON.parse(repo.read(".claude/settings.json"))).toEqual({ model: "mine" });
  expect((await repo.sh("ls .git/majordomus")).stdout).toBe("handovers\n");
});

test("a bare clone loses its hooks and its board", async () => {
  const bare = await (await repository()).clone("bare.git", "--bare");
  await done(bare, "wire");
  await done(bare, "unwire --all");
  expect([bare.exists("hooks/pre-push"), bare.exists("majordomus")]).toEqual([false, false]);
});
