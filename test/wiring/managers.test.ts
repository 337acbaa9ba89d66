import { join } from "node:path";
import { expect, test } from "vitest";
import { testWith } from "../support/programs.ts";
import { PROJECT } from "../support/sandbox.ts";
import { calls, OWN_LINE, project, tryCommit, unguarded, warnings, writeScript } from "./support.ts";

const [DOCTOR, FINISH] = ["doctor --staged", "finish --check --committed"];

const husky = (checkout) => checkout.exec(process.execPath, [join(PROJECT, "node_modules/husky/bin.js")]);

/** The user's hook and the guards all run, and only a finding blocks. */
async function expectGuarded(checkout) {
  calls(checkout);
  expect(await tryCommit(checkout, { VERDICT: "12" })).toMatchObject({ exit: 0 });
  expect(calls(checkout).sort()).toEqual([DOCTOR, "mine"]);
  expect(await checkout.exec("git", "push -q origin HEAD", { env: { VERDICT: "10" } })).toMatchObject({ exit: 1 });
  expect(calls(checkout)).toContain(FINISH);
  expect(await tryCommit(checkout, { VERDICT: "10" })).toMatchObject({ exit: 1 });
  expect(await warnings(checkout)).toEqual([]);
}

test("with husky the calls go into its scripts, and a worktree where it is not set up is named", async () => {
  const repo = await project({ ".husky/pre-commit": `${OWN_LINE}\n` });
  await repo.publish();
  await husky(repo);
  await repo.run("wire");
  await husky(repo);
  await expectGuarded(repo);

  const fresh = await repo.worktree("fresh");
  const [finding, ...others] = await unguarded(repo);
  expect(finding).toMatchObject({ subject: fresh.root, message: expect.stringContaining("husky is not set up") });
  expect(others).toEqual([]);
  await husky(fresh);
  expect(await unguarded(repo)).toEqual([]);

  await repo.run("unwire");
  expect(repo.read(".husky/pre-commit")).toBe(`${OWN_LINE}\n`);
  expect(repo.exists(".husky/pre-push")).toBe(false);
  expect(await repo.git("config core.hooksPath")).toBe(".husky/_");
});

test("with husky, wire works in a fresh worktree and says that no hook runs there yet", async () => {
  const repo = await project({ ".husky/pre-commit": `${OWN_LINE}\n` });
  await repo.publish();
  await husky(repo);
  const linked = await repo.worktree("linked");
  expect(await linked.json("wire")).toMatchObject({ exit: 0, warning: [".husky/pre-commit"] });
  await husky(linked);
  await expectGuarded(linked);
  expect(await repo.git("status --porcelain")).toBe("");
});

test("installing husky after wire switches no guard off", async () => {
  const repo = await project({ ".husky/pre-commit": `${OWN_LINE}\n` });
  await repo.publish();
  await repo.run("wire");
  await husky(repo);
  await expectGuarded(repo);
});

const LEFTHOOK = {
  "lefthook.yml": `# ours\npre-commit:\n    commands: # all\n        mine:\n            run: ${OWN_LINE}\n\npre-push:\n    jobs:\n    - run: cat > "$HOME/refs"\n      use_stdin: true`,
  ".lefthook.yaml": `pre-commit:\r\n  jobs:\r\n    - run: ${OWN_LINE}\r\n`,
  "lefthook.toml": `[pre-commit.commands.mine] # ours\nrun = '${OWN_LINE}'\n`,
  "lefthook.json": JSON.stringify({ "pre-commit": { commands: { mine: { run: OWN_LINE } } } }),
};

for (const [file, config] of Object.entries(LEFTHOOK)) {
  testWith("lefthook")(`with ${file} the guards outlive lefthook writing its hooks again`, async () => {
    const repo = await project({ [file]: config });
    await repo.publish();
    await repo.sh("git remote set-head origin main && lefthook install");
    const linked = await repo.worktree("linked");
    expect(await linked.run("wire")).toMatchObject({ exit: 0 });
    expect((await linked.json("wire")).data.changed).toEqual([]);
    await linked.sh("lefthook install --force");
    await expectGuarded(linked);
    expect(await unguarded(repo)).toMatchObject([{ subject: repo.root }]);

    linked.write({ [file]: `\n${linked.read(file)}` });
    await linked.run("unwire");
    expect(linked.read(file)).toBe(`\n${config}`);
  });
}

testWith("lefthook")("installing lefthook after wire switches no guard off, nor the user's other hook", async () => {
  const repo = await project({ ".lefthook.yaml": LEFTHOOK[".lefthook.yaml"] });
  await repo.publish();
  writeScript(repo, ".git/hooks/pre-push", `#!/bin/sh\n${OWN_LINE}\n`);
  await repo.run("wire");
  await repo.sh("lefthook install");
  await expectGuarded(repo);
  calls(repo);
  await repo.git("push -q origin main");
  expect(calls(repo)).toEqual([FINISH, "mine"]);
  await repo.run("unwire");
  expect(repo.exists(".git/hooks/pre-commit.old")).toBe(false);
});

const preCommit = (entry) => ({
  ".pre-commit-config.yaml": `repos:\n- repo: local\n  hooks:\n  - { id: x, name: x, language: system, pass_filenames: false, stages: [pre-commit], entry: ${JSON.stringify(entry)} }\n`,
});

for (const [when, steps] of [
  ["before", (repo, install) => install().then(() => repo.run("wire"))],
  ["after", (repo, install) => repo.run("wire").then(install)],
]) {
  testWith("pre-commit")(`pre-commit, installed ${when} wire, runs its own hooks and the guards`, async () => {
    const repo = await project(preCommit(`sh -c '${OWN_LINE}'`));
    await repo.publish();
    const install = () => repo.sh("pre-commit install -t pre-commit -t pre-push");
    await steps(repo, install);
    await install();
    await expectGuarded(repo);
    await repo.run("unwire");
    calls(repo);
    await tryCommit(repo);
    expect(calls(repo)).toEqual(["mine"]);
  });
}

testWith("pre-commit")("a guard that a person listed for pre-commit counts, and is not called twice", async () => {
  const repo = await project(preCommit("majordomus doctor --staged"));
  await repo.sh("pre-commit install");
  await repo.run("wire");
  await tryCommit(repo);
  expect(calls(repo)).toEqual([DOCTOR]);
  expect(await warnings(repo)).toEqual([]);
});

const ONLY_SCRIPTS = `pre-commit:\n  files: git diff --cached --name-only -- "*.js"\n  commands:\n    lint:\n      run: echo {files}\n`;

testWith("lefthook")("the guard runs where lefthook's own list of files is empty", async () => {
  const repo = await project({ "lefthook.yml": ONLY_SCRIPTS });
  await repo.sh("lefthook install");
  await repo.run("wire");
  expect(await warnings(repo)).toEqual([]);
  expect((await tryCommit(repo, { VERDICT: "10" })).exit).toBe(1);

  repo.write({ "lefthook.yml": `${ONLY_SCRIPTS}    guard:\n      run: majordomus doctor --staged\n` });
  expect((await tryCommit(repo, { VERDICT: "10" })).exit).toBe(0);
  expect(await warnings(repo)).toMatchObject([{ message: expect.stringContaining('whenever "files" leaves no file') }]);
  await repo.run("wire");
  expect((await tryCommit(repo, { VERDICT: "10" })).exit).toBe(1);
});

testWith("pre-commit")("a guard that pre-commit runs only for some files does not count", async () => {
  const [[file, config]] = Object.entries(preCommit("majordomus doctor --staged"));
  const repo = await project({ [file]: config.replace("id: x,", "id: x, files: js,") });
  await repo.sh("pre-commit install");
  expect((await warnings(repo))[0].message).toContain("is skipped whenever no file matches");
  await repo.run("wire");
  expect((await tryCommit(repo, { VERDICT: "10" })).exit).toBe(1);
});

testWith("lefthook")("a glob on the hook itself, which lefthook ignores, is no flaw", async () => {
  const repo = await project({
    "lefthook.yml": 'pre-commit:\n  glob: "*.js"\n  commands:\n    lint:\n      run: "true"\n',
  });
  await repo.sh("lefthook install");
  await repo.run("wire");
  expect(await warnings(repo)).toEqual([]);
  expect((await tryCommit(repo, { VERDICT: "10" })).exit).toBe(1);
});
