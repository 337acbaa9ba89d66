import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished } from "vitest";
import { BIN } from "../support/sandbox.ts";

/** The SDK's client, on a server of its own that starts in `checkout`. `call` gives the document that a tool answers with. */
export async function connect(
  checkout,
  { command = process.execPath, args = [BIN, "mcp"], env = {}, cwd = checkout.root } = {},
) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, cwd, env: { ...checkout.env, ...env } }));
  onTestFinished(() => client.close());
  // With the list, the client checks each answer against its tool's output schema.
  const { tools } = await client.listTools();
  async function call(name, input = {}) {
    const { content, structuredContent, isError } = await client.callTool({
      name: `majordomus_${name}`,
      arguments: input,
    });
    expect(isError, content[0].text).toBe(structuredContent?.exit === 2);
    return structuredContent;
  }
  return { client, tools, call };
}
