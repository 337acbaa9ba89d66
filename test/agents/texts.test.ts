// The hook judges a new file by the text that is being written.

import { expect, test } from "vitest";
import { linesOf, on, story } from "../paths/support.ts";
import { repository } from "../support/repository.ts";
import { call, eventFrom, patchOf, SILENT } from "./clients.ts";

const THEIRS = linesOf("their line", 30);
const DECISION = "# 2. Queues\n\nWe use one.\n";

const scene = async () =>
  story(
    await repository({ "docs/adr/0001-start.md": "# 1. Start\n" }),
    on("theirs", { "a.ts": THEIRS, "short.ts": "one\n", "pkg/__init__.py": "", "docs/adr/0002-queues.md": DECISION }),
  );

const TOOLS = {
  claude: (file_path, content) => ({ tool_name: "Write", tool_input: { file_path, content } }),
  gemini: (file_path, content) => ({ tool_name: "write_file", tool_input: { file_path, content } }),
  codex: (path, text) => ({
    tool_name: "apply_patch",
    tool_input: {
      command: patchOf(
        `*** Add File: ${path}`,
        ...text
          .split("\n")
          .slice(0, -1)
          .map((line) => `+${line}`),
      ),
    },
  }),
};

const writing = (client, repo, path, text) =>
  call(client, repo, eventFrom(client, repo, "before", TOOLS[client](repo.path(path), text)));

test.each(Object.keys(TOOLS))(
  "%s may write a holder's own text, is told of a near copy, and is stopped for its own",
  async (client) => {
    const repo = await scene();
    expect(await writing(client, repo, "short.ts", "one\n")).toMatchObject(SILENT);
    expect((await writing(client, repo, "a.ts", linesOf("my line", 30))).blocked).toContain("theirs added it");
    expect(await writing(client, repo, "a.ts", `${THEIRS}one more\n`)).toMatchObject({
      blocked: null,
      told: expect.stringContaining("near copy"),
    });
  },
);

test.each([
  ["with other line ends", "short.ts", "one\r\n"],
  ["without its last line end", "short.ts", "one"],
  ["when it is empty", "pkg/__init__.py", ""],
  ["when it is a decision", "docs/adr/0002-queues.md", DECISION],
])("a holder's text is let through %s", async (_name, path, text) => {
  expect((await writing("claude", await scene(), path, text)).blocked).toBeNull();
});

test("a checkout's uncommitted decision may be copied, though its number is reserved, and not written anew", async () => {
  const repo = await scene();
  const theirs = await repo.worktree("sibling");
  const { path } = (await theirs.json("adr new Caches --offline")).data;
  expect((await writing("claude", repo, path, "# 3. Caches, my way\n")).blocked).toContain("is taken");
  expect((await writing("claude", repo, path, theirs.read(path))).blocked).toBeNull();
});
