import { spawn } from "node:child_process";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { createInterface } from "node:readline";
import { expect, test } from "vitest";
import { policy } from "../support/policy.ts";
import { repository } from "../support/repository.ts";
import { BIN } from "../support/sandbox.ts";
import { snapshot } from "../wiring/support.ts";
import { DECISIONS } from "./clients.ts";
import { connect } from "./server.ts";

const FILES = { "src/a.ts": "a\n", "lib/b.ts": "b\n", ...DECISIONS };

const intents = ({ data }) => data.peers.map(({ intent }) => intent).sort();
const readOnly = (tools) =>
  tools.flatMap(({ name, annotations }) => (annotations.readOnlyHint ? name.replace("majordomus_", "") : []));

test("every tool is offered with its schemas, and the texts fit what a client keeps", async () => {
  const { client, tools } = await connect(await repository());
  const names =
    "adr_new announce check collision_check context editors_status finish handover number_check number_next peers scope similar start status withdraw";
  expect(tools.map(({ name }) => name).sort()).toEqual(names.split(" ").map((name) => `majordomus_${name}`));
  for (const { inputSchema, outputSchema } of tools) {
    expect(inputSchema.properties.cwd.type).toBe("string");
    expect(outputSchema.required).toEqual(["schema", "exit", "findings", "data"]);
  }
  for (const text of [client.getInstructions(), ...tools.map(({ description }) => description)])
    expect(text.length).toBeLessThan(2000);
});

test("a tool that says it only reads writes nothing, and peers says so only while the board is local", async () => {
  const repo = await repository(FILES);
  await repo.worktree("other");
  await repo.run("start work --scope src");
  const { tools, call } = await connect(repo);
  expect(readOnly(tools)).toEqual([
    "peers",
    "similar",
    "collision_check",
    "number_check",
    "check",
    "context",
    "status",
    "editors_status",
  ]);
  const before = snapshot(repo.root);
  for (const name of readOnly(tools)) expect((await call(name)).exit, name).toBe(0);
  expect(snapshot(repo.root)).toEqual(before);
  repo.write(policy("board: { remote: origin }"));
  expect(readOnly((await connect(repo)).tools)).not.toContain("peers");
});

test("an announcement outlives its server, and is seen through one that starts later", async () => {
  const repo = await repository(FILES);
  const first = await connect(repo);
  await first.call("announce", { intent: "retry exports", scope: ["src"] });
  await first.client.close();
  const second = await connect(await repo.worktree("other"));
  expect(intents(await second.call("peers"))).toEqual(["retry exports"]);
  expect((await second.call("announce", { intent: "log exports", scope: "src/a.ts" })).data.overlaps).toHaveLength(1);
});

test("two agents in one checkout do not overwrite or withdraw each other", async () => {
  const repo = await repository(FILES);
  const [one, other] = await Promise.all([connect(repo), connect(repo)]);
  await Promise.all([one.call("announce", { intent: "first" }), other.call("announce", { intent: "second" })]);
  await one.call("announce", { intent: "first, again" });
  expect(intents(await other.call("peers"))).toEqual(["first, again", "second"]);
  await one.call("withdraw");
  expect(intents(await one.call("peers"))).toEqual(["second"]);
});

test("a server is the same agent as the shell of the client that names both", async () => {
  const repo = await repository(FILES);
  const env = { CLAUDE_CODE_SESSION_ID: "one" };
  await (await connect(repo, { env })).call("announce", { intent: "mine" });
  expect((await repo.json("withdraw", { env })).data.withdrawn).toBe(1);
});

test("a collision and a problem are results, and are what --json prints", async () => {
  const repo = await repository(FILES);
  const sibling = await repo.worktree("theirs");
  sibling.write({ "src/plan.ts": "theirs\n" });
  const { call } = await connect(repo);
  const printed = async (command) => JSON.parse((await repo.run(`${command} --json`)).stdout);
  const collision = await call("collision_check", { paths: "src/plan.ts", new: true });
  expect(collision.exit).toBe(11);
  expect(collision).toEqual(await printed("collision-check --new src/plan.ts"));
  expect(await call("finish", { outcome: "partial" })).toEqual(await printed("finish --outcome partial"));
  repo.write(policy("version: 7"));
  expect(await call("check")).toMatchObject({ exit: 10, findings: [{ subject: ".ai/repo/policy.yaml:1" }] });
});

test("numbers are reserved in each spelling, and a taken one is refused", async () => {
  const repo = await repository(FILES);
  const other = await repo.worktree("other");
  const { call } = await connect(repo);
  expect((await call("announce", { intent: "decide", numbers: ["adr:63", 64, "65"] })).exit).toBe(0);
  expect((await call("announce", { intent: "decide too", numbers: 64, cwd: other.root })).exit).toBe(10);
  expect((await call("number_next", { reserve: true })).data).toMatchObject({ next: "0066", reserved: true });
  expect((await call("adr_new", { title: "Use streams", supersedes: 62 })).data.path).toBe(
    "docs/adr/0067-use-streams.md",
  );
  other.write({ "docs/adr/0067-other.md": "# Other\n" });
  expect((await call("number_check", { dir: "docs/adr", cwd: other.root })).exit).toBe(10);
});

for (const place of ["../feature", ".claude/worktrees/feature"]) {
  test(`cwd picks the worktree at ${place}, and its task decides`, async () => {
    const repo = await repository(FILES);
    const worktree = await repo.worktree("feature", { path: repo.path(place) });
    const { call } = await connect(repo);
    await call("start", { title: "here", scope: "src" });
    expect((await call("start", { title: "there", scope: ".", cwd: `${place}/lib` })).data.scope).toEqual(["lib"]);
    worktree.write({ "src/a.ts": "changed\n" });
    expect(await call("check", { cwd: worktree.root })).toMatchObject({ exit: 10, data: { outside: ["src/a.ts"] } });
    expect((await call("check")).exit).toBe(0);
  });
}

test("a cwd outside this repository's checkouts is refused, and nothing is written there", async () => {
  const repo = await repository(FILES);
  const stranger = await repo.clone("stranger");
  symlinkSync(stranger.root, repo.path("link"));
  const { call } = await connect(repo);
  for (const cwd of [stranger.root, "link", "..", ".git", "missing", "src/a.ts", "a\0b"]) {
    const { exit, findings } = await call("start", { title: "work", scope: "src", cwd });
    expect([exit, findings[0].message], cwd).toEqual([2, "is no folder in a checkout of this repository"]);
  }
  expect(stranger.exists(".ai")).toBe(false);
});

test("a server outlives the worktree that it started in, and outside a repository it says so", async () => {
  const repo = await repository(FILES);
  const worktree = await repo.worktree("feature");
  const { call } = await connect(worktree);
  await repo.git(["worktree", "remove", worktree.root]);
  expect((await call("context", { cwd: repo.root })).data.briefing).toContain("Git: main");
  const lost = await connect(repo, { cwd: repo.env.HOME });
  expect(await lost.call("peers")).toMatchObject({ exit: 2, findings: [{ message: "is not in a git repository" }] });
  expect((await lost.client.listResources()).resources).toEqual([]);
});

test("no tool runs what its caller supplies: only the policy's verify runs", async () => {
  const repo = await repository({ ...FILES, ...policy("verify: echo noise && touch ../verified") });
  const { client, call } = await connect(repo);
  await call("start", { title: "work", scope: "src" });
  expect((await call("finish", { outcome: "completed", verify_command: "touch ../ran" })).exit).toBe(2);
  const asOption = await client.callTool({
    name: "majordomus_collision_check",
    arguments: { base: "--output=../ran" },
  });
  expect(asOption.content[0].text).toContain("no leading dash");
  expect((await call("finish", { outcome: "completed" })).data.active).toBe(false);
  expect([repo.exists("../ran"), repo.exists("../verified")]).toEqual([false, true]);
});

test("a question with an unknown argument is answered, and the argument is named", async () => {
  const { call } = await connect(await repository(FILES));
  expect((await call("check", { path: "src" })).findings[0]).toMatchObject({ level: "WARN", subject: "path" });
});

test("a handover is written, derived and read back", async () => {
  const { call } = await connect(await repository(FILES));
  expect((await call("handover")).exit).toBe(2);
  expect((await call("handover", { derive: true, share: true })).data.shared).toBe(true);
  await call("handover", { text: "# Objective\nShip\n# Current State\nHalf\n# Next Action\nThe rest\n" });
  expect((await call("handover", { resolve: true })).data.handover.body).toContain("The rest");
});

test("a long answer is cut to what a client takes, keeps its exit, and says what is missing", async () => {
  const repo = await repository(FILES);
  const { call } = await connect(repo);
  await call("start", { title: "work", scope: "src" });
  repo.write(Object.fromEntries(Array.from({ length: 900 }, (_, index) => [`lib/file-${index}.ts`, "x\n"])));
  await call("handover", { text: `# Objective\nx\n# Current State\n${"long ".repeat(20_000)}\n# Next Action\nx\n` });
  const [check, handover] = [await call("check"), await call("handover", { resolve: true })];
  for (const answer of [check, handover]) expect(JSON.stringify(answer).length).toBeLessThanOrEqual(30_000);
  expect([check.exit, check.findings[0].level]).toEqual([10, "FAIL"]);
  expect(check.findings.at(-1).message).toMatch(/findings \(\d+ of 900\).*data\.outside \(\d+ of 900\)/);
  expect(handover.findings.at(-1).message).toContain("data.handover.body");
});

test("skills, rules and workflows are resources, read anew each time", async () => {
  const repo = await repository({
    ".ai/repo/skills/deploy/SKILL.md": "---\ndescription: How to deploy\n---\nSteps\n",
    ".ai/repo/rules/style/été #1.md": "# Style\n",
  });
  const { client } = await connect(repo);
  repo.write({ ".ai/repo/workflows/release.md": "# Release\n" });
  const { resources } = await client.listResources();
  expect(resources.map(({ description }) => description)).toEqual(["Style", "How to deploy", "Release"]);
  const textAt = async (uri) => (await client.readResource({ uri })).contents[0].text;
  expect(await textAt(resources[0].uri)).toBe("# Style\n");
  repo.write({ ".ai/repo/workflows/release.md": "# Changed\n" });
  expect(await textAt("majordomus://workflows/release")).toBe("# Changed\n");
  await expect(textAt("majordomus://rules/../policy")).rejects.toThrow(/not found/i);
});

test("the server starts from the entry that wire wrote", async () => {
  const repo = await repository(policy("tools: [claude]"));
  await repo.run("wire");
  const { call } = await connect(repo, JSON.parse(repo.read(".mcp.json")).mcpServers.majordomus);
  expect((await call("peers")).exit).toBe(0);
});

test("stdout carries only the protocol, also while verify prints, and the server ends with its input", async () => {
  const repo = await repository({ ...FILES, ...policy("verify: echo noise\nunknown_key: 1") });
  await repo.run("start work --scope src");
  const server = spawn(process.execPath, [BIN, "--json", "mcp", "--repo", repo.root], { env: repo.env });
  const closed = once(server, "close");
  const say = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  say({
    id: 1,
    method: "initialize",
    params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } },
  });
  say({ method: "notifications/initialized" });
  say({ id: 2, method: "tools/call", params: { name: "majordomus_finish", arguments: { outcome: "completed" } } });
  const messages = [];
  for await (const line of createInterface(server.stdout)) {
    if (messages.push(JSON.parse(line)) === 2) server.stdin.end();
  }
  expect(messages).toMatchObject([
    { jsonrpc: "2.0", id: 1 },
    { jsonrpc: "2.0", id: 2, result: { structuredContent: { exit: 0 } } },
  ]);
  expect(await closed).toEqual([0, null]);
});

test("status answers while the policy is invalid, as the command does", async () => {
  const { call } = await connect(await repository({ ".ai/repo/policy.yaml": "version: 7\n" }));
  expect(await call("status")).toMatchObject({ exit: 0, data: { unmeasured: [{ category: "policy" }] } });
});

test("a result's text is what the command prints, and the document is beside it", async () => {
  const repo = await repository(FILES);
  (await repo.worktree("theirs")).write({ "src/plan.ts": "theirs\n" });
  repo.write({ "src/plan.ts": "mine\n" });
  const { client } = await connect(repo);
  const timeless = (text) => text.replace(/ *\d+s\b/g, "").trimEnd();
  for (const command of ["status", "collision-check", "check"]) {
    const { content, structuredContent } = await client.callTool({
      name: `majordomus_${command.replace("-", "_")}`,
      arguments: {},
    });
    expect(timeless(content[0].text)).toBe(timeless((await repo.run(command)).stdout));
    expect(structuredContent.findings.length).toBeGreaterThan(0);
  }
});

test("the scope is widened and narrowed in one call, or not at all", async () => {
  const repo = await repository(FILES);
  const { call } = await connect(repo);
  await call("start", { title: "work", scope: "src" });
  expect((await call("scope", { add: ["lib", "docs"], remove: "src" })).data.scope).toEqual(["lib", "docs"]);
  for (const input of [{}, { add: "src", remove: "absent" }]) expect((await call("scope", input)).exit).toBe(2);
  expect((await call("check")).data.scope).toEqual(["lib", "docs"]);
});

test("announcing destroys nothing, and reaches out only where the board is shared", async () => {
  const repo = await repository(FILES);
  const hints = async () => (await connect(repo)).tools.find(({ name }) => name === "majordomus_announce").annotations;
  expect(await hints()).toEqual({ readOnlyHint: false, destructiveHint: false, openWorldHint: false });
  repo.write(policy("board: { remote: origin }"));
  expect((await hints()).openWorldHint).toBe(true);
});

test("the tools, which every request to the model carries, stay within 10,000 characters", async () => {
  const { tools } = await connect(await repository());
  const shown = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  expect(JSON.stringify(shown).length).toBeLessThan(10_000);
});
