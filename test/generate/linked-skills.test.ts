import { readlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { tools } from "../support/policy.ts";
import { repository } from "../support/repository.ts";
import { commitGenerated, filesOf, generated, link, MANIFEST, skill } from "./layer.ts";

const [CLAUDE, AGENTS] = [".claude/skills", ".agents/skills"];

test.each([
  [CLAUDE, `../${AGENTS}`, "claude,codex"],
  [CLAUDE, `../${AGENTS}/`, "claude"],
  [AGENTS, `../${CLAUDE}`, "claude,codex"],
])("with %s a link to %s, a skill for %s is written once", async (path, target, names) => {
  const repo = await repository(skill("deploy"));
  link(repo, path, target);
  expect(await repo.json(`init --tools ${names}`)).toMatchObject({ exit: 0, warning: [] });
  expect(readlinkSync(repo.path(path))).toBe(target);
  expect(repo.read(`${path}/deploy/SKILL.md`)).toContain("Use it to deploy");
  expect(repo.read(MANIFEST)).not.toContain(path);
  await repo.git("add -A");
  for (const command of ["generate --check", "doctor", "doctor --staged", "gate generated", "editors status"]) {
    expect(await repo.json(command), command).toMatchObject({ exit: 0, warning: [] });
  }
  await repo.commit();
  const withoutLinks = await repo.clone("windows", "-c core.symlinks=false");
  expect(await withoutLinks.run("generate --check")).toMatchObject({ exit: 0 });

  repo.write({ ".ai/repo/skills": null });
  await repo.git("add -A");
  expect(await repo.run("doctor --staged")).toMatchObject({ exit: 10 });
  await repo.run("generate");
  expect(filesOf(repo).filter((file) => file.endsWith("SKILL.md"))).toEqual([]);
  expect(readlinkSync(repo.path(path))).toBe(target);
});

test("a folder of generated skills can be swapped for the link", async () => {
  const repo = await generated(skill("deploy"));
  repo.write({ [CLAUDE]: null });
  link(repo, CLAUDE, `../${AGENTS}`);
  await commitGenerated(repo);
  expect(repo.read(MANIFEST)).not.toContain(CLAUDE);
  expect(await repo.json("doctor --staged")).toMatchObject({ exit: 0 });
});

test("a link that git ignores changes nothing for the other clones", async () => {
  const repo = await generated({ ...skill("deploy"), ".gitignore": ".claude/\n" });
  repo.write({ [CLAUDE]: null });
  link(repo, CLAUDE, `../${AGENTS}`);
  expect(await repo.json("generate")).toMatchObject({ exit: 0, warning: [] });
  expect(await repo.git("status --porcelain")).toBe("");
  expect((await repo.run("doctor --staged")).stdout).not.toContain(CLAUDE);
});

test.each([
  [{ [CLAUDE]: "../shared" }],
  [{ [CLAUDE]: AGENTS }],
  [{ [CLAUDE]: `/../${AGENTS}` }],
  [{ [CLAUDE]: `../${AGENTS}`, [AGENTS]: "../shared" }],
  [{ [CLAUDE]: `../${AGENTS}`, [AGENTS]: `../${CLAUDE}` }],
  [{ [`${CLAUDE}/deploy`]: `../../${AGENTS}/deploy` }],
])("any other link is someone's: %j", async (links) => {
  const repo = await repository({ ...tools("claude"), ...skill("deploy"), "shared/keep": "" });
  for (const [path, target] of Object.entries(links)) link(repo, path, target);
  await repo.commit();
  expect(await repo.run("generate")).toMatchObject({ exit: 15, stdout: expect.stringContaining("symbolic link") });
  expect(await repo.git("status --porcelain")).toBe("");
});
