import { join } from "node:path";
import { expect, test } from "vitest";
import { TOOLS } from "../../src/clients/clients.ts";
import { tools } from "../support/policy.ts";
import { testWith } from "../support/programs.ts";
import { repository } from "../support/repository.ts";
import { PROJECT } from "../support/sandbox.ts";
import { commitGenerated, generated, skill } from "./layer.ts";

const BIOME = join(PROJECT, "node_modules/.bin/biome");
const FRONT_MATTER = { parser: { frontmatter: true } };

const prettier = (options) => ({
  files: options ? { ".prettierrc": JSON.stringify(options) } : {},
  write: "prettier --write .",
  check: "prettier --check .",
});

const biome = (settings) => ({
  files: { "biome.json": JSON.stringify(settings) },
  write: `${BIOME} check --write .`,
  check: `${BIOME} ci --colors=off --error-on-warnings .`,
});

const PLAIN_LAYER = {
  justfile: `build:\n${"a-long-name-".repeat(7)}x:\n`,
  "CLAUDE.md": "# Ours\n\nUse tabs.\n",
  "docs/adr/0001-first.md": "# 1. First\n",
  [`${"packages/".repeat(7)}migrations/0001_a.sql`]: "",
  [`${"packages/".repeat(7)}migrations/0002_b.sql`]: "",
  ".ai/repo/rules/small.md": "# Keep changes small\n",
  ...skill("deploy"),
  ...skill(
    "long",
    'description: Long\nwhen_to_use: "When a value has several lines, \\nand goes on for long enough to be folded"',
  ),
  ...skill("review", `description: Say "no" when it's wrong\nallowed-tools: [Read, "Bash(git: log)"]`),
};

const RICH_LAYER = {
  ...PLAIN_LAYER,
  ".ai/repo/instructions.md": `House rules
===========

Be *brief*, and __never__ run \`rm -rf *\` or touch snake_case_names: a line that is long enough to be wrapped at any width.
* one, with [a link](<docs/adr> 'its title')
    + nested: 2 * 3
* two

1) first
1) second

***
|a|b|
|-|:-:|
|x|a longer cell|

> quoted text that is long enough to be wrapped, if the formatter wraps what is quoted at all

~~~js
const run = x => { return {'a': .50, "b-c": [x,]} }
~~~

~~~sh
make   all
~~~
`,
  ".ai/repo/rules/underlined.md": "Name *things* well\n---\n\n* always\n",
  ".ai/repo/workflows/release.md": "---\ndescription:   'Cut a release'\n---\n# Release #\n",
  ...skill(
    "hooked",
    `description: ${"Use it when the words go on and on. ".repeat(4)}
paths: ['src/**', "*.ts"]
hooks: { PreToolUse: [{ matcher: Bash, hooks: [{ type: command, command: 'echo "hi"' }] }] }`,
  ),
};

async function expectSettled(repo) {
  await repo.git("add -A");
  for (const command of ["generate --check", "doctor", "doctor --staged", "gate generated", "generate", "init"]) {
    expect(await repo.json(command), command).toMatchObject({ exit: 0, warning: [] });
  }
  expect(await repo.git("diff --stat")).toBe("");
  await repo.commit();
}

const passes = async (repo, script) => {
  const { exit, output } = await repo.sh(script);
  expect(exit, output).toBe(0);
};

for (const [name, { files, write, check }] of [
  ["Prettier's defaults", prettier()],
  ["Prettier with its own options", prettier({ singleQuote: true, tabWidth: 4, printWidth: 100, semi: false })],
  ["Prettier under an .editorconfig", { ...prettier(), files: { ".editorconfig": "[*]\nindent_style = tab\n" } }],
  ["Biome's defaults", biome({})],
  ["Biome with its own options", biome({ formatter: { indentStyle: "space" }, markdown: FRONT_MATTER })],
]) {
  testWith("prettier", "just")(`what init writes passes ${name}`, async () => {
    const settings = { ".claude/settings.json": '{\n"hooks": {\n"Stop": [] }, "model": "opus" }\n' };
    const repo = await repository({ ...PLAIN_LAYER, ...settings, ...files });
    await passes(repo, write);
    await passes(repo, `majordomus init --tools ${TOOLS}`);
    // The CI jobs have one style, whatever the options.
    if (!name.includes("Prettier with"))
      await passes(repo, "majordomus wire --ci github && majordomus wire --ci gitlab");
    await passes(repo, check);
  });
}

for (const [name, { files, write, check }] of [
  ["Prettier's defaults", prettier()],
  [
    "Prettier, narrow",
    prettier({ proseWrap: "always", printWidth: 40, singleQuote: true, useTabs: true, semi: false }),
  ],
  [
    "Prettier, wide",
    prettier({
      proseWrap: "never",
      printWidth: 400,
      tabWidth: 4,
      endOfLine: "crlf",
      objectWrap: "collapse",
      quoteProps: "consistent",
      bracketSpacing: false,
      arrowParens: "avoid",
      overrides: [{ files: "tasks.json", options: { parser: "jsonc", trailingComma: "all" } }],
    }),
  ],
  ["Biome", biome({ markdown: FRONT_MATTER })],
  [
    "Biome with its own options",
    biome({
      formatter: { indentStyle: "space", indentWidth: 4, lineWidth: 40, lineEnding: "crlf", expand: "always" },
      markdown: { ...FRONT_MATTER, formatter: { proseWrap: "always" } },
      yaml: { formatter: { quoteStyle: "single" } },
    }),
  ],
]) {
  testWith("prettier", "just")(`${name} makes nothing stale, whether it restyles sources, output or both`, async () => {
    const repo = await repository(RICH_LAYER);
    await passes(repo, `majordomus init --tools ${TOOLS}`);
    await repo.commit();
    repo.write(files);
    await passes(repo, write);
    await expectSettled(repo);
    await passes(repo, check);
    for (const unformatted of [".ai/repo", ". :!.ai/repo"]) {
      await repo.git(`checkout -q HEAD~ -- ${unformatted}`);
      expect(await repo.json("generate --check")).toMatchObject({ exit: 0, warning: [] });
      await repo.git("reset -q --hard");
    }

    repo.write({
      ".ai/repo/instructions.md": repo
        .read(".ai/repo/instructions.md")
        .replace("2 \\* 3", "2 + 3")
        .replace("2 * 3", "2 + 3"),
    });
    expect(await repo.json("generate --check")).toMatchObject({
      exit: 10,
      failing: expect.arrayContaining(["AGENTS.md"]),
    });
    await passes(repo, `majordomus generate && ${write}`);
    await expectSettled(repo);
  });
}

testWith("prettier")("unwire --all knows its own files after a formatter has been over them", async () => {
  const repo = await repository();
  await passes(repo, "majordomus init --no-wire && prettier --write --use-tabs --tab-width 4 --prose-wrap always .");
  await passes(repo, "majordomus unwire --all");
  expect(await repo.git("ls-files --others")).toBe(".ai/repo/policy.yaml");
});

test("a Biome that takes front matter for Markdown is named, and plain skills come through it", async () => {
  const { files, write } = biome({});
  const repo = await repository({ ...tools("claude"), ...skill("deploy"), ...files });
  expect(await repo.json("init")).toMatchObject({ exit: 0, warning: ["biome.json"] });
  await passes(repo, write);
  await expectSettled(repo);

  repo.write(skill("deploy", "description: Ship it\nallowed-tools: Bash(git add *) Bash(git push *) Edit(src/*)"));
  await repo.run("generate");
  await passes(repo, `${write.replace(/\.$/, ".claude")}`);
  expect(await repo.json("generate --check")).toMatchObject({ exit: 10, warning: ["biome.json"] });
});

test.each([
  [".prettierrc.yaml", "overrides:\n  - files: '*.py'\n    options: { tabWidth: 8 }\ntabWidth: 4\n", "    "],
  ["prettier.config.mjs", "export default {\n  // tabWidth: 8,\n  useTabs: true,\n};\n", "\t"],
  ["package.json", '{ "prettier": { "tabWidth": 3 } }', "   "],
  ["package.json", '{ "devDependencies": { "@biomejs/biome": "2" } }', "\t"],
  [".editorconfig", "[*]\nindent_size = 8\n[*.{js,json}]\nindent_size = 4\n[*.py]\nindent_size = 6\n", "    "],
  ["biome.jsonc", '// Ours\n{ "formatter": { "enabled": false } }', "  "],
])("%s sets the indentation of a new file (%#)", async (path, text, indent) => {
  const repo = await generated({ [path]: text });
  expect(repo.read(".ai/repo/generated.json")).toContain(`{\n${indent}"version"`);
});

testWith("prettier")(
  "two new skills still merge with no driver once a formatter has laid the manifest out",
  async () => {
    const repo = await generated();
    await passes(repo, "prettier --write --use-tabs . && git commit -qam format");
    await repo.start("other");
    await commitGenerated(repo, skill("deploy-api"));
    await repo.git("switch -q main");
    await commitGenerated(repo, skill("deploy-web"));
    await passes(repo, "git merge other && majordomus generate --check && prettier --check --use-tabs .");
  },
);
