import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { fromJSONSchema } from "zod";
import { policyOf } from "../../src/layer/policy.ts";
import { POLICY_FILE } from "../../src/layer/policy-schema.ts";
import { parseYamlFile } from "../../src/layer/yaml-file.ts";
import { repository } from "../support/repository.ts";
import { PROJECT } from "../support/sandbox.ts";
import { done, POLICY } from "../tasks/support.ts";

const EXAMPLE = `version: 1
base: origin/develop
sequences:
  - { dir: docs/adr, kind: adr }
  - { dir: specs, ignore: [998] }
collisions: { ignore_branches: ["dependabot/**"], ignore_paths: [], stale_after: never }
scope: { always: [CHANGELOG.md, .changeset] }
verify: npm test
board: { expires_after: 4h, remote: origin }
guard: { scope: block, paths: block, numbers: block }
tools: [claude, codex, gemini, cursor, vscode, zed, antigravity]
`;

const parsePolicy = (text) => parseYamlFile(POLICY_FILE, text);
const inProject = (path) => readFileSync(join(PROJECT, path), "utf8");

async function checked(policy) {
  const repo = await repository(null);
  repo.write({ [POLICY]: policy });
  return repo.json("check");
}

test("CRLF, a BOM, comments, anchors and letter case change nothing", async () => {
  const anchored = EXAMPLE.replace(
    "guard: { scope: block, paths: block, numbers: block }",
    "guard: { <<: *g, numbers: Block }",
  );
  const saved = `\ufeff# ours\n---\nx-guards: &g { scope: &b block, paths: *b } # shared\n\n${anchored}`.replaceAll(
    "\n",
    "\r\n",
  );
  const { value, warnings } = parsePolicy(saved);
  expect(policyOf(value, warnings)).toEqual(policyOf(parsePolicy(EXAMPLE).value));
  expect(await checked(saved)).toMatchObject({ exit: 0, warning: [] });
});

test.each(["", "# nothing yet\n", "sequences:\n#  - { dir: specs }\n"])("every key is optional: %j", (text) => {
  expect(policyOf(parsePolicy(text).value)).toEqual(policyOf({}));
});

test.each([
  ["version: 1\r\nguard:\r\n  scope: maybe\r\n", 3, "guard.scope must be one of: block, warn, off"],
  ["board:\n  expires_after: 4\n", 2, "a duration such as"],
  ["sequences:\n  - dir: docs\n  - dir: ../outside\n", 3, "inside the repository"],
  ["base: --upload-pack=x\n", 1, "no leading dash"],
  ["tools: claude\n", 1, "a list"],
  ["version: 2\n", 1, "the only version"],
  ["verify: a\nverify: b\n", 2, "not valid YAML"],
  ["board:\n\tremote: origin\n", 2, "not valid YAML"],
  ["x-loop: &a [*a]\n", 1, "not valid YAML"],
  [Buffer.from("\ufeffversion: 1\n", "utf16le"), 1, "UTF-8"],
])("a wrong value is 10, with its file and line (%#)", async (policy, line, message) => {
  const findings = [{ subject: `${POLICY}:${line}`, message: expect.stringContaining(message) }];
  expect(await checked(policy)).toMatchObject({ exit: 10, findings });
});

test("an unknown key warns, and suggests the nearest", async () => {
  const { exit, findings } = await checked("verfy: npm test\nboard:\n  expire_after: 1h\n");
  expect(exit).toBe(0);
  expect(
    findings
      .map(({ subject, message }) => `${subject} ${message}`)
      .sort()
      .join("\n"),
  ).toMatch(/:1 .*"verify"\n.*:3 .*"expires_after"/);
});

test("a policy past a limit is refused", async () => {
  expect((await checked(`# ${"x".repeat(300_000)}`)).findings[0].message).toContain("256 KiB");
  expect((await checked(`verify: ${"[".repeat(50_000)}`)).exit).toBe(10);
  const levels = Array.from({ length: 12 }, (_, n) => `x-${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`);
  expect((await checked(`x-0: &a0 [x]\n${levels.join("\n")}`)).exit).toBe(10);
});

test("the schema in the package is the one that init writes, and describes a full policy", async () => {
  const repo = await repository();
  await done(repo, "init --no-wire");
  const shipped = JSON.parse(inProject("schema/policy.schema.json"));
  expect(shipped, "copy it from a fresh init").toEqual(JSON.parse(repo.read(".ai/repo/policy.schema.json")));
  expect(JSON.parse(inProject("package.json")).files).toContain("schema");
  const accepts = (text) => fromJSONSchema(shipped).safeParse(parse(text)).success;
  const uncommented = repo.read(POLICY).replace(/^# (?=[a-z]+:| )/gm, "");
  expect([EXAMPLE, uncommented, "guard: { scope: maybe }", "board: { expires_after: 4 }"].map(accepts)).toEqual([
    true,
    true,
    false,
    false,
  ]);
});

test("a glob that YAML takes for an alias is named at its line", async () => {
  const repo = await repository({ ".ai/repo/policy.yaml": "version: 1\nscope:\n  always: [*.snap]\n" });
  expect((await repo.run("check")).stdout).toMatch(/policy\.yaml:3 .*put quotes/);
});

test("a key that is given twice is named at its line, and thousands of unknown ones are not all named", () => {
  expect(() => parsePolicy("scope: {}\nbase: a\nscope: {}\n")).toThrow(/policy\.yaml:3: .*scope is given twice/);
  expect(parsePolicy(Array.from({ length: 5000 }, (_, index) => `key${index}: 1\n`).join("")).warnings).toHaveLength(
    50,
  );
});

test("a policy and an .adr-dir whose lines end in CR read as any other", async () => {
  const repo = await repository({ ".adr-dir": "# Where they are\rnotes\r", "notes/0007-a.md": "# 7\n" });
  await repo.branch("develop", { a: "a" });
  repo.write({ ".ai/repo/policy.yaml": "# Ours\rversion: 1\rbase: develop\r" });
  expect((await repo.json("adr next --offline")).data).toMatchObject({ base: "develop", next: "0008" });
  repo.write({ ".ai/repo/policy.yaml": "# Ours\rversion: 1\rguard: { paths: maybe }\r" });
  expect(await repo.json("check")).toMatchObject({ exit: 10, failing: [".ai/repo/policy.yaml:3"] });
});
