import { expect } from "vitest";
import { eventFrom, send } from "../agents/clients.ts";
import { repository } from "../support/repository.ts";

export const lines = (...changes) =>
  Array.from({ length: 12 }, (_, index) => changes.find(([at]) => at === index)?.[1] ?? `step ${index}`).join("\n");

export const FILES = { "src/core.ts": lines(), "src/other.ts": "other\n", "docs/adr/0001-start.md": "# 1. Start\n" };

/** A repository with the worktrees `mine` and `theirs`. */
export async function twoWorktrees(files = {}) {
  const repo = await repository({ ...FILES, ...files });
  return { repo, mine: await repo.worktree("mine"), theirs: await repo.worktree("theirs") };
}

/** Claude Code in `checkout`. Each step gives what the agent heard, or null; none may be blocked or meet a fault. */
export function agentIn(checkout, session_id = "one", more = {}) {
  async function at(moment, rest = {}, options = {}) {
    const event = eventFrom("claude", checkout, moment, { session_id, ...more, ...rest });
    const { exit, stderr, told } = await send("claude", checkout, event, options);
    expect({ exit, stderr }).toEqual({ exit: 0, stderr: "" });
    for (const note of told?.match(/^majordomus note:.*/gm) ?? [])
      expect(Buffer.byteLength(note)).toBeLessThanOrEqual(500);
    return told;
  }
  async function tool(tool_name, tool_input, act) {
    const before = await at("before", { tool_name, tool_input });
    await act();
    return [before, await at("after", { tool_name, tool_input })].filter(Boolean).join("\n") || null;
  }
  return {
    at,
    start: () => at("start"),
    prompt: (prompt) => at("prompt", { prompt }),
    shell: (command) => tool("Bash", { command }, () => checkout.sh(command)),
    write: (path, content = "mine\n") =>
      tool("Write", { file_path: checkout.path(path), content }, () => checkout.write({ [path]: content })),
    edit: (path, old_string, new_string = "changed here") =>
      tool("Edit", { file_path: checkout.path(path), old_string, new_string }, () =>
        checkout.write({ [path]: checkout.read(path).replace(old_string, new_string) }),
      ),
  };
}

/** The command that a note offers for reading the other side. */
export const commandIn = (note) => /\((?=git |cat )(.*)\), then/.exec(note)[1];

export const limiter = (name) => `export class TokenBucket {
  constructor(private refillPerSecond: number, private burstCapacity: number) {}
  ${name}(): boolean {
    return this.burstCapacity-- > 0;
  }
}
`;
