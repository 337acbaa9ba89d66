import { expect, test } from "vitest";
import { repository } from "../support/repository.ts";
import { twoWorktrees } from "../telling/support.ts";
import { eventFrom, send } from "./clients.ts";
import { connect } from "./server.ts";

const entries = async (repo) =>
  Object.fromEntries((await repo.json("peers")).data.peers.map(({ agent, intent }) => [intent, agent]));

/** The arguments that reach the server, once the client's hook has seen the call. */
async function amended(client, checkout, who, tool_input) {
  const event = eventFrom(client, checkout, "before", {
    ...who,
    tool_name: "mcp_majordomus_majordomus_start",
    tool_input,
  });
  const { hookSpecificOutput: output } = JSON.parse((await send(client, checkout, event)).stdout);
  expect(output).not.toHaveProperty("permissionDecision");
  return output.updatedInput ?? output.tool_input;
}

test("a sub-agent's call to its parent's server acts on its own checkout", async () => {
  const { repo, mine } = await twoWorktrees();
  const { call } = await connect(repo, { env: { CLAUDE_CODE_SESSION_ID: "one" } });
  await call("start", await amended("claude", mine, { agent_id: "kid" }, { title: "child work", scope: "src" }));
  expect([(await mine.json("check")).data.state, (await repo.json("check")).data.state]).toEqual(["own", "none"]);
  expect(await entries(repo)).toEqual({ "child work": "kid" });
});

test("a caller that stands in another repository means the server's", async () => {
  const repo = await repository();
  const { call } = await connect(repo);
  const input = await amended("gemini", await repo.clone("vendored"), {}, { intent: "work" });
  expect((await call("announce", input)).data.entry).toMatchObject({ checkout: repo.root, agent: "gemini" });
});

test("two sessions of Codex on one server are two agents, and each is its shell", async () => {
  const repo = await repository();
  const { client } = await connect(repo);
  for (const threadId of ["first", "second"])
    await client.callTool({
      name: "majordomus_announce",
      arguments: { intent: `by ${threadId}` },
      _meta: { threadId },
    });
  await repo.run("withdraw", { env: { CODEX_THREAD_ID: "first" } });
  expect(await entries(repo)).toEqual({ "by second": "second" });
});

test.each([
  ["gemini", "run_shell_command", { GEMINI_CLI: "1" }, (id) => ({ session_id: id }), "shell"],
  ["claude", "Bash", { CLAUDE_CODE_SESSION_ID: "one" }, (id) => ({ agent_id: id }), "one"],
])(
  "two agents in %s, whose shell names neither, stay apart while their commands run at once",
  async (client, tool_name, env, who, otherwise) => {
    const repo = await repository();
    const tell = (moment, id) =>
      send(
        client,
        repo,
        eventFrom(client, repo, moment, {
          ...who(id),
          tool_name,
          tool_input: { command: `majordomus announce ${id}-work` },
        }),
      );
    for (const id of ["left", "right"]) await tell("before", id);
    for (const id of ["left", "right"]) await repo.run(`announce ${id}-work`, { env });
    await repo.run("announce by-hand --name person");
    for (const id of ["left", "right"]) await tell("after", id);
    await repo.run("announce later", { env });
    expect(await entries(repo)).toEqual({
      "left-work": "left",
      "right-work": "right",
      "by-hand": "shell",
      later: otherwise,
    });
  },
);

test("under a name that the user chose, a sub-agent is still another, also with two commands at once", async () => {
  const repo = await repository();
  const env = { MAJORDOMUS_AGENT: "lead" };
  const tell = (moment, command) =>
    send(
      "claude",
      repo,
      eventFrom("claude", repo, moment, { agent_id: "kid", tool_name: "Bash", tool_input: { command } }),
      { env },
    );
  for (const command of ["majordomus announce work", "majordomus peers"]) await tell("before", command);
  await tell("after", "majordomus peers");
  await repo.run("announce work", { env });
  await repo.run("announce work-apart", { env: { MAJORDOMUS_AGENT: "other" } });
  expect(await entries(repo)).toEqual({ work: "kid", "work-apart": "other" });
});
