import { expect, test } from "vitest";
import { policy } from "../support/policy.ts";
import { preloading, READ_ONLY } from "../support/preloading.ts";
import { repository } from "../support/repository.ts";
import { CLIENTS, eventFrom, SILENT, send, THROUGH, throughUnchecked, write, writeFrom } from "./clients.ts";

async function withRival() {
  const repo = await repository();
  await repo.branch("theirs", { "plan.ts": "theirs\n" });
  return repo;
}

test("bad JSON, and JSON that is no event, let the write through in every dialect", async () => {
  const repo = await repository();
  for (const client of CLIENTS) {
    for (const input of ["", '{"tool_name": "Wri', "null"]) {
      expect(await repo.run(["hook", client], { input })).toMatchObject({ exit: 0, stdout: "" });
    }
  }
});

test("a usage error is said, and is no block", async () => {
  const repo = await repository();
  for (const command of ["hook", "hook zed", "--json hook", "--bogus hook", "hook --repo"]) {
    expect(await repo.run(command)).toMatchObject({
      exit: 0,
      stdout: "",
      stderr: expect.stringContaining("needs one of claude"),
    });
  }
});

test("the options of every command change nothing about a hook's answer", async () => {
  const repo = await withRival();
  const input = JSON.stringify({ tool_name: "Write", tool_input: { file_path: "plan.ts" } });
  for (const command of ["--json --repo repo hook claude", "hook --repo=repo claude --verbose"]) {
    expect(await repo.run(command, { input, cwd: ".." })).toMatchObject({
      exit: 2,
      stdout: expect.stringMatching(/^\{"hookSpecificOutput".*"deny".*\}\n$/),
      stderr: expect.stringContaining("theirs"),
    });
  }
});

test("hook and mcp are in the help, with examples", async () => {
  const repo = await repository();
  expect((await repo.run("--help")).stdout).toMatch(/Clients and CI call these:\s+hook [\s\S]*mcp /);
  expect((await repo.run("hook --help")).stdout).toContain("majordomus hook claude");
  expect((await repo.run("mcp --help")).stdout).toContain("majordomus mcp");
  expect((await repo.run("mcp extra")).exit).toBe(2);
});

test("an event past the limit is refused by name, and lets the write through", async () => {
  const repo = await withRival();
  const input = JSON.stringify({ ...writeFrom("claude", repo, "plan.ts"), padding: "x".repeat(33 * 1024 * 1024) });
  expect(await repo.run("hook claude", { input })).toMatchObject({
    exit: 0,
    stdout: "",
    stderr: expect.stringContaining("32 MiB"),
  });
});

test("an invalid policy lets the write through, and the agent hears of it", async () => {
  const repo = await withRival();
  repo.write(policy("guard: { paths: sometimes }"));
  for (const client of CLIENTS)
    expect(await write(client, repo, "plan.ts")).toMatchObject(throughUnchecked(/policy\.yaml:1.*not fully checked/));
});

const FAULTS = {
  spawn: 'require("node:child_process").spawn = () => { throw new TypeError("a fault"); };',
  path: 'require("node:fs").realpathSync.native = () => { throw new TypeError("a fault"); };',
};

test("a fault of its own lets the write through in every dialect", async () => {
  const repo = await withRival();
  for (const code of Object.values(FAULTS)) {
    const { env } = preloading(repo, code);
    for (const client of CLIENTS)
      expect(await write(client, repo, "plan.ts", { env })).toMatchObject(throughUnchecked("a fault"));
  }
});

test("a free path counts as let through only while the guard works, so that no test passes on a crash", async () => {
  const repo = await repository();
  for (const client of CLIENTS) expect(await write(client, repo, "free.ts"), client).toMatchObject(THROUGH);
  for (const code of Object.values(FAULTS)) {
    for (const client of CLIENTS) {
      const outcome = await write(client, repo, "free.ts", preloading(repo, code));
      expect(outcome, client).toMatchObject({ exit: 0, blocked: null });
      expect(outcome, client).not.toMatchObject(THROUGH);
      expect(outcome, client).not.toMatchObject(SILENT);
    }
  }
});

test("with no git or no commit, the write goes through", async () => {
  const repo = await withRival();
  expect(await write("claude", repo, "plan.ts", { env: { PATH: "" } })).toMatchObject(throughUnchecked("git"));
  const unborn = await repository(null);
  expect(await write("claude", unborn, "plan.ts")).toMatchObject(SILENT);
  expect(await write("claude", unborn, "docs/adr/0001-first.md")).toMatchObject(SILENT);
});

test.each([
  ["--depth 1 --no-single-branch", "git fetch --unshallow"],
  ["--single-branch", "git remote set-branches"],
])("in a clone made with %s the write goes through, and each agent hears once why", async (flags, remedy) => {
  const clone = await (await withRival()).clone("thin", flags);
  expect(await write("claude", clone, "plan.ts")).toMatchObject({
    ...throughUnchecked(remedy),
    told: expect.stringContaining(remedy),
  });
  expect(await write("claude", clone, "other.ts")).toMatchObject(SILENT);
  const second = { ...writeFrom("claude", clone, "plan.ts"), session_id: "two" };
  expect((await send("claude", clone, second)).told).toContain("not fully checked");
});

test("where branches have no base to be compared by, the agent hears of it", async () => {
  const repo = await withRival();
  await repo.git("branch -m main stable");
  expect((await write("claude", repo, "plan.ts")).told).toMatch(/base branch.*not fully checked/);
});

test.each(["start", "delegate", "prompt", "before", "after", "failed", "end"])(
  "%s fails open, whatever goes wrong",
  async (moment) => {
    const repo = await withRival();
    repo.write({ "plan.ts": "mine\n" });
    const event = eventFrom("claude", repo, moment, {
      prompt: "Fix #12",
      tool_name: "Bash",
      tool_input: { command: "majordomus check" },
    });
    const odd = { ...event, prompt: [], agent_id: {}, tool_input: 7 };
    const isHarmless = ({ exit, stdout }) => exit === 0 && !/"(decision|permissionDecision|continue)"/.test(stdout);
    for (const code of [...Object.values(FAULTS), READ_ONLY])
      expect(await send("claude", repo, event, preloading(repo, code))).toSatisfy(isHarmless);
    expect(await send("claude", repo, odd)).toSatisfy(isHarmless);
    repo.write(policy("version: 7"));
    expect(await send("claude", repo, event)).toSatisfy(isHarmless);
  },
);
