import { spawn } from "node:child_process";
import { once } from "node:events";
import { Checkout } from "../../support/repository.ts";
import { Conversation } from "./conversation.ts";
import { startModel } from "./model.ts";

const DEADLINE = 120_000;

/** In a process group of its own, so that no server or shell of the client outlives it. */
async function runToEnd(program, args, options) {
  const child = spawn(program, args, { ...options, stdio: ["ignore", "pipe", "pipe"], detached: true });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text) => {
      output += text;
    });
  }
  const endGroup = () => {
    try {
      process.kill(-child.pid, "SIGKILL");
    } catch {
      // It has ended by itself.
    }
  };
  const timer = setTimeout(endGroup, DEADLINE);
  child.on("exit", endGroup);
  const [exit, signal] = await once(child, "close").finally(() => clearTimeout(timer));
  return { exit: exit ?? signal, output };
}

/**
 * Runs a client in a checkout until its model has played `script`; see `Conversation`. Returns what the agent and its
 * sub-agent heard, and the `output` that the user saw. `cwd` is from the root, and `subAgent` is a second script.
 */
export async function play(client, checkout, script, { prompt = "Go on", cwd = "", subAgent: errand = {} } = {}) {
  const [agent, subAgent] = [new Conversation(script), new Conversation(errand)];
  const model = await startModel(agent, subAgent);
  try {
    const home = new Checkout(checkout.env.HOME, checkout.box);
    const { program, args, env } = await client.prepare({ url: model.url, prompt, home, checkout });
    const { exit, output } = await runToEnd(program, args, {
      cwd: checkout.path(cwd),
      env: { ...checkout.env, ...env },
    });
    if (model.faults.length > 0) throw model.faults[0];
    const unplayed = [...agent.unplayed, ...subAgent.unplayed];
    if (exit !== 0 || unplayed.length > 0) {
      throw new Error(`${client.name} ended with ${exit}, and these steps left: [${unplayed}]\n${output}`);
    }
    return { agent, subAgent, output };
  } finally {
    model.stop();
  }
}

/** Steps that idle until the client offers the MCP server, since a first turn may start without it. */
export const untilConnected = (client) =>
  Array.from({ length: 30 }, () => (request) => (request.includes(client.server) ? [] : client.shell("sleep 1")));
