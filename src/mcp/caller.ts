// Who is calling? One server may serve several sessions, and their sub-agents in other worktrees.

import { agentId, agentInEnvironment } from "../clients/clients.ts";
import { textIn } from "../clients/dialect.ts";
import { once } from "../core/collections.ts";
import { randomHex } from "../system/digest.ts";

/** So that two servers which no client names still keep their own entries. */
const ownName = once(() => `mcp-${randomHex(4)}`);

/** `fromHook` is what the hook before the call has added to its arguments. Codex names its session in `meta`. */
export function callerOf(fromHook: unknown, meta: unknown): { agent: string; checkout: string | undefined } {
  const named = textIn(fromHook, "agent") ?? (process.env.MAJORDOMUS_AGENT || textIn(meta, "threadId"));
  return { agent: agentId(named) ?? agentInEnvironment() ?? ownName(), checkout: textIn(fromHook, "checkout") };
}
