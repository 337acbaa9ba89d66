import { expect, test } from "vitest";
import { tools } from "../support/policy.ts";
import { commitGenerated, generated, MANIFEST, mergeAttribute, skill } from "./layer.ts";

const GENERATED = ".claude/skills/deploy/SKILL.md";
const COPY = ".claude/skills/mine/SKILL.md";
const OWN_STEP = "First, warn the people on call.\n";

test("a copy of a generated skill that someone has written in is kept, and named", async () => {
  const repo = await generated(skill("deploy"));
  const text = repo.read(GENERATED) + OWN_STEP;
  repo.write({ [COPY]: text, ...skill("other") });
  expect(await repo.json("generate")).toMatchObject({ exit: 0, warning: [COPY] });
  expect(repo.read(COPY)).toBe(text);
  expect(repo.read(MANIFEST)).not.toContain(COPY);
  expect(await mergeAttribute(repo, COPY)).toBe("unspecified");
  expect(await repo.json("generate --check")).toMatchObject({ exit: 0, warning: [COPY] });
});

test("a copy that nobody has written in is removed", async () => {
  const repo = await generated(skill("deploy"));
  repo.write({ [COPY]: repo.read(GENERATED) });
  expect(await repo.json("generate")).toMatchObject({ exit: 0, warning: [] });
  expect(repo.exists(COPY)).toBe(false);
});

test.each([
  [GENERATED, (text) => text + OWN_STEP],
  ["AGENTS.md", (text) => text.replace("<!-- majordomus:end", `${OWN_STEP}$&`)],
])("text written into %s stops generate until a commit has it", async (path, edit) => {
  const repo = await generated(skill("deploy"));
  const before = repo.read(path);
  repo.write({ [path]: edit(before), ...skill("other") });
  expect(await repo.json("generate")).toMatchObject({ exit: 15, failing: [path] });
  expect(repo.exists(".claude/skills/other")).toBe(false);
  expect(await repo.json("generate --skip-blocked")).toMatchObject({ exit: 0, warning: [path] });
  expect(repo.read(path)).toContain(OWN_STEP);

  await repo.commit();
  expect(await repo.run("generate")).toMatchObject({ exit: 0 });
  expect(repo.read(path)).toBe(before);
});

test("a formatter's changes are nobody's text, committed or not", async () => {
  const repo = await generated(skill("deploy"));
  repo.write(skill("deploy", "description: Ship it"));
  await repo.run("generate");
  const restyled = repo.read(GENERATED).replaceAll('"', "'").replace(" and follow it.\n", "\nand follow it. ");
  repo.write({ [GENERATED]: restyled, ...skill("deploy", "description: Ship it now") });
  expect(await repo.json("generate")).toMatchObject({ exit: 0, warning: [] });
  expect(repo.read(GENERATED)).toContain("Ship it now");
});

test("an ignored file from before a pull is generated again", async () => {
  const repo = await generated({ ...tools("claude"), ...skill("deploy"), ".gitignore": ".claude/\n" });
  const before = repo.read(GENERATED);
  await commitGenerated(repo, skill("deploy", "description: Ship it"));
  repo.write({ [GENERATED]: before });
  expect(await repo.json("generate")).toMatchObject({ exit: 0, warning: [] });
  expect(repo.read(GENERATED)).toContain("Ship it");
});
