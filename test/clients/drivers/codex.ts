import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { stringify } from "smol-toml";
import { installed, KEY } from "./installed.ts";

const PROGRAM = installed(".bin/codex");

/** Its default model has one tool, which runs JavaScript that calls the others. */
const script = (tool, input) => ({ name: "exec", input: `text(await tools.${tool}(${JSON.stringify(input)}))` });
const patch = (...lines) => script("apply_patch", ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\n"));
const marked = (mark, text) => text.trimEnd().replace(/^/gm, mark);

/** `exec` silently skips a hook until the user trusts it, and only the app server tells the hash to trust. */
async function trustedHooks({ root, env }) {
  const server = spawn(PROGRAM, ["app-server"], { cwd: root, env, stdio: ["pipe", "pipe", "ignore"] });
  const ended = once(server, "exit");
  const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);
  try {
    send({ id: "hello", method: "initialize", params: { clientInfo: { name: "majordomus-tests", version: "0" } } });
    for await (const line of createInterface(server.stdout)) {
      const { id, result } = JSON.parse(line);
      if (id === "hello") {
        send({ method: "initialized" });
        send({ id: "hooks", method: "hooks/list", params: { cwds: [root] } });
      } else if (id === "hooks") {
        return Object.fromEntries(result.data[0].hooks.map((hook) => [hook.key, { trusted_hash: hook.currentHash }]));
      }
    }
    throw new Error("codex app-server ended without listing the hooks");
  } finally {
    server.stdin.end();
    await ended;
  }
}

export const codex = {
  name: "codex",
  server: "mcp__majordomus",
  create: (path, content) => patch(`*** Add File: ${path}`, marked("+", content)),
  edit: (path, before, after) => patch(`*** Update File: ${path}`, "@@", marked("-", before), marked("+", after)),
  shell: (cmd) => script("exec_command", { cmd, yield_time_ms: 30_000 }),
  mcp: (tool, input) => script(`mcp__majordomus__majordomus_${tool}`, input),
  delegate: (message) => [
    { namespace: "collaboration", name: "spawn_agent", input: { task_name: "errand", message, fork_turns: "none" } },
    { namespace: "collaboration", name: "wait_agent", input: { timeout_ms: 60_000 } },
  ],

  async prepare({ url, prompt, home, checkout }) {
    const [, main] = (await checkout.git("worktree list --porcelain")).match(/^worktree (.*)/);
    const config = {
      model_provider: "scripted",
      model_providers: {
        scripted: { name: "scripted", base_url: `${url}/v1`, env_key: "SCRIPTED_KEY", wire_api: "responses" },
      },
      check_for_update_on_startup: false,
      analytics: { enabled: false },
      feedback: { enabled: false },
      features: { plugins: false },
      // Or the sandbox could write all around a scratch repository, as it cannot around a user's.
      sandbox_workspace_write: { exclude_slash_tmp: true },
      projects: { [main]: { trust_level: "trusted" } },
    };
    home.write({ ".codex/config.toml": stringify(config) });
    home.write({ ".codex/config.toml": stringify({ ...config, hooks: { state: await trustedHooks(checkout) } }) });
    return { program: PROGRAM, args: ["exec", prompt], env: { SCRIPTED_KEY: KEY } };
  },
};
