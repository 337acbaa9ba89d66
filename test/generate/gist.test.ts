import { expect, test } from "vitest";
import { gistOf } from "../../src/generate/gist.ts";

const fenced = (language, code) => `\`\`\`${language}\n${code}\n\`\`\``;

test.each([
  ["AGENTS.md", "Keep x < 5", "Keep x > 5"],
  ["AGENTS.md", "Wait 5.", "Wait 6."],
  ["AGENTS.md", "Use --force", "Use -force"],
  ["AGENTS.md", "Use a_b", "Use a*b"],
  ["AGENTS.md", "Run `rm *`", "Run `rm _`"],
  ["AGENTS.md", "Run `a 'b'`", 'Run `a "b"`'],
  ["AGENTS.md", "No, stop", "No stop"],
  ["AGENTS.md", "now here", "nowhere"],
  ["AGENTS.md", "Stop", "**Stop**"],
  ["AGENTS.md", "# A", "## A"],
  ["AGENTS.md", "One\nTwo", "One\n\nTwo"],
  ["AGENTS.md", "- a\n- b", "- a\n  - b"],
  ["AGENTS.md", "- [ ] a", "- [x] a"],
  ["AGENTS.md", "[a](b)", "[a](c)"],
  ["AGENTS.md", "|a|b|\n|-|-|\n|x||", "|a|b|\n|-|-|\n||x|"],
  ["AGENTS.md", fenced("sh", "echo '$A'"), fenced("sh", 'echo "$A"')],
  ["AGENTS.md", fenced("py", "if a:\n  b\nc"), fenced("py", "if a:\n  b\n  c")],
  ["AGENTS.md", fenced("js", "a || b"), fenced("js", "a && b")],
  ["AGENTS.md", fenced("js", "wait(1.5)"), fenced("js", "wait(15)")],
  ["AGENTS.md", fenced("json", '["1.2.0"]'), fenced("json", '["1.20.0"]')],
  ["AGENTS.md", fenced("ts", 'say("a, b")'), fenced("ts", 'say("a b")')],
  ["AGENTS.md", fenced("yaml", "a:\n  b: 1"), fenced("yaml", "a:\nb: 1")],
  ["a/SKILL.md", "---\na: true\n---\n", "---\na: 'true'\n---\n"],
  ["a/SKILL.md", "---\na: [b]\n---\n", "---\n# mine\na: [b]\n---\n"],
  ["a/SKILL.md", "---\na: x *\n---\n", "---\na: x _\n---\n"],
  [".zed/tasks.json", '["a b"]', '["ab"]'],
  [".zed/tasks.json", "[]", "[] // mine"],
  [".zed/tasks.json", "[]", "[] mine"],
])("in %s, %j does not say what %j does", (path, one, other) => {
  expect(gistOf(path, one)).not.toBe(gistOf(path, other));
});

test.each([
  ["日本語の\n文章", "日本語の文章"],
  ["[a](b_(c))", "[a](<b_(c)>)"],
  ["[a]:b\n[c]: d", "[a]: b\n\n[c]: d"],
  ["1. a\n\n\t```sh\n\tb\n\t```", "1.  a\n\n    ```sh\n    b\n    ```"],
  [fenced("yaml", "a:\n- 'b'"), fenced("yaml", 'a:\n    - "b"')],
  [fenced("ts", "type A = B | C"), fenced("ts", "type A =\n  | B\n  | C;")],
])("%j says what %j does", (one, other) => {
  expect(gistOf("AGENTS.md", one)).toBe(gistOf("AGENTS.md", other));
});
