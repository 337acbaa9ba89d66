import { join } from "node:path";
import { expect, test } from "vitest";
import { eventFrom, send } from "../agents/clients.ts";
import { testWith } from "../support/programs.ts";
import { repository } from "../support/repository.ts";
import { PROJECT } from "../support/sandbox.ts";
import { done, startIn } from "../tasks/support.ts";
import { asReleased } from "./released.ts";
import { calls, OWN_LINE, project, tryCommit, writeScript } from "./support.ts";

const OFF = { MAJORDOMUS: "0" };

/** A checkout whose next commit has a number twice, and lies outside its task. */
async function astray(files = {}) {
  const repo = await repository({ "docs/adr/0001-one.md": "# 1. One\n", ...files });
  await repo.publish();
  await repo.start("feature");
  await startIn(repo, "src");
  repo.write({ "docs/adr/0001-two.md": "# 1. Two\n" });
  await repo.git("add -A");
  return repo;
}

const LISTED = `repos:
  - repo: local
    hooks:
      - { id: a, name: a, entry: majordomus doctor, language: system, pass_filenames: false, stages: [pre-commit] }
      - { id: b, name: b, entry: majordomus finish --check --committed, language: system, pass_filenames: false, stages: [pre-push] }
`;

const byHand = (repo, check = "finish --check --committed") => {
  writeScript(repo, ".git/hooks/pre-commit", "#!/bin/sh\nexec majordomus doctor\n");
  writeScript(repo, ".git/hooks/pre-push", `#!/bin/sh\nset -e\nmajordomus ${check}\n`);
};
const wiredAfter = (line) => (repo) => repo.sh(`${line} && majordomus wire`);

for (const [name, programs, files, setUp] of [
  ["wire's hooks", [], {}, wiredAfter("true")],
  ["the hooks of 0.1.0", [], {}, asReleased],
  ["a person's own calls", [], {}, byHand],
  ["a person's call without --committed", [], {}, (repo) => byHand(repo, "finish --check")],
  ["husky", [], {}, wiredAfter(`node ${join(PROJECT, "node_modules/husky/bin.js")}`)],
  ["lefthook", ["lefthook"], { "lefthook.yml": "pre-commit:\npre-push:\n" }, wiredAfter("lefthook install")],
  [
    "pre-commit",
    ["pre-commit"],
    { ".pre-commit-config.yaml": LISTED },
    (repo) => repo.sh("pre-commit install -t pre-commit -t pre-push"),
  ],
]) {
  testWith(...programs)(`MAJORDOMUS=0 lets a commit and a push past ${name}`, async () => {
    const repo = await astray(files);
    await setUp(repo);
    await repo.sh("git add -A && git config alias.send push");
    for (const command of ["-c core.abbrev=9 commit -qm two", "send -q origin HEAD"]) {
      expect(await repo.exec("git", command, { env: { MAJORDOMUS: "1" } })).toMatchObject({
        exit: 1,
        output: expect.stringContaining("FAIL"),
      });
      const { exit, output } = await repo.exec("git", command, { env: OFF });
      expect(exit, output).toBe(0);
      expect(output).not.toMatch(/FAIL|WARN|OK doctor/);
    }
  });
}

test("a wired git hook then starts no majordomus, and the user's own lines still run", async () => {
  const repo = await project();
  writeScript(repo, ".git/hooks/pre-commit", `#!/bin/sh\n${OWN_LINE}\n`);
  await repo.run("wire");
  expect(await tryCommit(repo, OFF)).toMatchObject({ exit: 0 });
  expect(calls(repo)).toEqual(["mine"]);
});

test("what a person or CI runs still fails, also from an alias, rebase --exec or git's editor", async () => {
  const repo = await astray();
  await repo.git("commit -qm two");
  for (const command of ["doctor", "finish --check --committed", "gate adr-collision"]) {
    expect(await repo.run(command, { env: OFF })).toMatchObject({ exit: 10 });
    for (const line of [
      `git -c alias.ask='!majordomus ${command}' ask commit`,
      `git rebase -q --exec 'majordomus ${command}' main || git rebase --abort`,
      `GIT_EDITOR='majordomus ${command}; :' git commit -q --amend`,
    ]) {
      expect((await repo.sh(line, { env: OFF })).output, line).toContain("FAIL");
    }
  }
});

test("doctor says that it is set", async () => {
  const repo = await repository();
  await done(repo, "wire");
  expect(await repo.json("doctor", { env: OFF })).toMatchObject({ exit: 0, warning: ["MAJORDOMUS=0"] });
});

test.each(["claude", "codex", "gemini", "copilot", "opencode", "cursor", "vscode"])(
  "%s then hears nothing",
  async (client) => {
    const repo = await repository();
    await startIn(repo, "src");
    const event = eventFrom(client, repo, "start");
    repo.env.MAJORDOMUS = "0";
    expect(await send(client, repo, event)).toMatchObject({ exit: 0, output: "" });
    repo.env.MAJORDOMUS = "";
    expect((await send(client, repo, event)).output).not.toBe("");
  },
);
