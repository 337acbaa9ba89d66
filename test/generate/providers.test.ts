import { lstatSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { tools } from "../support/policy.ts";
import { repository } from "../support/repository.ts";
import { generated, link, mergeAttribute } from "./layer.ts";

test("AGENTS.md has the instructions, the pointers and the protocol, and the others import it", async () => {
  const repo = await generated({
    ...tools("claude", "gemini"),
    ".ai/repo/instructions.md": "Use tabs.\n",
    ".ai/repo/rules/no (new) deps.md": "# Add no dependency\n\nA long reason.\n",
    ".ai/repo/workflows/release.md": "",
  });
  const text = repo.read("AGENTS.md");
  expect(text).toContain("Use tabs.");
  expect(text).toContain("(.ai/repo/rules/no%20%28new%29%20deps.md): Add no dependency");
  expect(text).toContain("- [release](.ai/repo/workflows/release.md)\n");
  expect(text).toContain("node_modules/.bin/majordomus");
  expect(text).not.toMatch(/collision-check|majordomus context/);
  expect(text).not.toContain("A long reason");
  expect(repo.read("CLAUDE.md")).toMatch(/^@AGENTS\.md$/m);
  expect(repo.read("GEMINI.md")).toMatch(/^@\.\/AGENTS\.md$/m);
});

test("AGENTS.md orders the checks that hooks make only for the tools that run none", async () => {
  const text = (await generated(tools("claude", "zed"))).read("AGENTS.md");
  expect(text).toMatch(/anything in Zed\. .*majordomus context[\s\S]*collision-check --new PATH/);
});

test("the text around a region survives byte for byte", async () => {
  const above = Buffer.from("\xef\xbb\xbfCaf\xe9\r\n", "latin1");
  const repo = await generated({ "AGENTS.md": above });
  const bytes = () => readFileSync(repo.path("AGENTS.md"));
  repo.write({ "AGENTS.md": Buffer.concat([bytes(), Buffer.from("Below")]), ".ai/repo/instructions.md": "Naïve\n" });
  expect((await repo.run("generate")).stdout).toContain("AGENTS.md — wrote its marked region");
  expect(bytes().subarray(0, above.length)).toEqual(above);
  expect(repo.read("AGENTS.md")).toMatch(/Naïve\r\n.*majordomus:end -->\r\nBelow$/s);
  expect(await repo.run("generate --check")).toMatchObject({ exit: 0 });
});

test("a note added to a generated file is kept, and the file is no longer derived", async () => {
  const repo = await generated();
  expect(await mergeAttribute(repo, "CLAUDE.md")).toBe("derived");
  repo.write({ "CLAUDE.md": `${repo.read("CLAUDE.md")}Remember this.\n` });
  expect(await repo.run("generate --check")).toMatchObject({ exit: 10 });
  await repo.run("generate");
  expect(repo.read("CLAUDE.md")).toContain("Remember this.");
  expect(await mergeAttribute(repo, "CLAUDE.md")).toBe("unspecified");
});

test("a region that is no longer wanted leaves the file as its author wrote it", async () => {
  const repo = await generated({ "CLAUDE.md": "Mine\n" });
  repo.write(tools("zed"));
  await repo.run("generate");
  expect(repo.read("CLAUDE.md")).toBe("Mine\n");
});

test.each([
  ["lost its end", (text) => `${text.replace(/.*majordomus:end.*/, "")}Mine\n`],
  ["is there twice", (text) => `${text}Mine\n${text}`],
])("a region that %s is refused, since nobody can tell whose the text is", async (_, damage) => {
  const repo = await generated();
  const text = damage(repo.read("AGENTS.md"));
  repo.write({ "AGENTS.md": text });
  expect(await repo.json("generate")).toMatchObject({ exit: 15, failing: ["AGENTS.md"] });
  expect(repo.read("AGENTS.md")).toBe(text);
});

test("instructions that hold a marker do not break the region", async () => {
  const repo = await generated({ ".ai/repo/instructions.md": "<!-- majordomus:end -->\nUse tabs.\n" });
  expect(await repo.run("generate --check")).toMatchObject({ exit: 0 });
});

test.each([
  ["CLAUDE.md", "AGENTS.md"],
  ["AGENTS.md", "CLAUDE.md"],
])("a %s that links to %s is fine as it is", async (path, target) => {
  const repo = await repository({ [target]: "Mine\n" });
  link(repo, path, target);
  expect(await repo.run("generate")).toMatchObject({ exit: 0 });
  expect(lstatSync(repo.path(path)).isSymbolicLink()).toBe(true);
  expect(repo.read(path)).toMatch(/^Mine\n.*collision-check/s);
  expect(repo.read(path)).not.toContain("@AGENTS.md");

  await repo.commit();
  const withoutLinks = await repo.clone("windows", "-c core.symlinks=false");
  expect(await withoutLinks.run("generate --check")).toMatchObject({ exit: 0 });
});

test("a CLAUDE.md that already imports AGENTS.md is left alone, unless it only quotes the line", async () => {
  expect((await generated({ "CLAUDE.md": "@AGENTS.md\n" })).read("CLAUDE.md")).toBe("@AGENTS.md\n");
  expect((await generated({ "CLAUDE.md": "```\n@AGENTS.md\n```\n" })).read("CLAUDE.md")).toContain("majordomus:begin");
});

test("no file is written beside one that differs from it only in letter case", async () => {
  const repo = await repository({ "Claude.md": "Mine.\n" });
  await repo.run("generate --skip-blocked");
  expect((await repo.git("ls-files --cached --others")).match(/^claude\.md$/gim)).toEqual(["Claude.md"]);
});
