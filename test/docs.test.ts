import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { CATALOGUE } from "../src/cli/catalogue.ts";
import { wordsOf } from "../src/cli/command.ts";
import { Checkout } from "./support/repository.ts";
import { PROJECT, sandbox } from "./support/sandbox.ts";

const PAGES = [
  "README.md",
  "CHANGELOG.md",
  ...readdirSync(join(PROJECT, "docs")).flatMap((name) => (name.endsWith(".md") ? [`docs/${name}`] : [])),
];
const textOf = (page) => readFileSync(join(PROJECT, page), "utf8");

/** The repository in which every page's transcript begins. A page may set the scene in a hidden `<!-- sh … -->`. */
async function shop() {
  const box = { ...sandbox(), commits: 0 };
  const repo = new Checkout(join(box.folder, "shop"), box);
  repo.write({
    "README.md": "# Shop\n",
    "docs/adr/0001-record-decisions.md": "# 1. Record decisions\n\nStatus: accepted\n",
  });
  await repo.git("init -q");
  await repo.commit({}, "Start the shop");
  return repo;
}

const SOME_COMMIT = "5e1f0c7a93b2";

/** What differs from run to run, as the docs show it. */
const steady = (output, folder) =>
  output
    .replaceAll(folder, "~")
    .replace(/\b([tsh])-\d{14}-[0-9a-f]{4}\b/g, "$1-20260903193012-a4f1")
    .replace(/(?<=commit |at )[0-9a-f]{8}\b/g, "5e1f0c7a")
    .replace(/(?<=^\[\S+ |^Updating |^Updating \w+\.\.)[0-9a-f]{7}\b/gm, "5e1f0c7")
    .replace(/(?<=--onto \S+ )[0-9a-f]{12}\b/g, SOME_COMMIT)
    .replace(/[^\n]*\r(.\[K)?/g, "")
    .replace(/\b\d+[sm] ago\b/g, "1s ago")
    .replaceAll(". Next: ", "\n     Next: ");

test.each(PAGES.filter((page) => textOf(page).includes("```console")))(
  "%s shows what its commands print",
  async (page) => {
    const repo = await shop();
    let cwd = "";
    let rewritten = "";
    let printedCommit = "";
    for (const part of textOf(page).split(/(```console\n[\s\S]*?```|<!-- sh\n[\s\S]*?-->)/)) {
      if (part.startsWith("<!-- sh")) expect(await repo.sh(part.slice(7, -3), { cwd })).toMatchObject({ exit: 0 });
      if (!part.startsWith("```console")) {
        rewritten += part;
        continue;
      }
      rewritten += "```console\n";
      for (const [, command] of part.matchAll(/^\$ (.*)$/gm)) {
        if (command.startsWith("cd ")) cwd = join(cwd, command.slice(3));
        const line = `exec 2>&1; ${command.replace(SOME_COMMIT, printedCommit).replaceAll(" ~/", ` ${repo.box.folder}/`)}`;
        const { output } = command.startsWith("cd ") ? { output: "" } : await repo.sh(line, { cwd });
        printedCommit = /--onto \S+ (\w+)/.exec(output)?.[1] ?? printedCommit;
        rewritten += `$ ${command}\n${steady(output, repo.box.folder)}`;
      }
      rewritten += "```";
    }
    await expect(rewritten).toMatchFileSnapshot(join(PROJECT, page));
  },
);

test("every link between pages leads somewhere", () => {
  const links = PAGES.flatMap((page) =>
    [
      ...textOf(page)
        .replace(/```[\s\S]*?```|`[^`\n]*`/g, "")
        .matchAll(/\]\((?!https?:)([^)#]+)/g),
    ].map(([, target]) => join(dirname(page), target)),
  );
  expect(links).toContain("docs/paths.md");
  expect(links.filter((path) => !existsSync(join(PROJECT, path)))).toEqual([]);
});

test("the command reference names every command, and the README every page", () => {
  const commands = CATALOGUE.flatMap((group) => group.commands.map((command) => wordsOf(command).join(" ")));
  expect(commands.filter((name) => !textOf("docs/commands.md").includes(`\`${name}\``))).toEqual([]);
  expect(PAGES.slice(1).filter((page) => !textOf("README.md").includes(`(${page})`))).toEqual([]);
});

test("the demo tells its whole story", async () => {
  const repo = await shop();
  const { exit, output } = await repo.exec(process.execPath, [join(PROJECT, "scripts/demo.js")]);
  expect({ exit, output }).toMatchObject({
    exit: 0,
    output: expect.stringMatching(
      /WARN similar.*TokenBucket[\s\S]*WARN overlap[\s\S]*FAIL collision[\s\S]*\(exit 2\)[\s\S]*0002 is reserved[\s\S]*FAIL adr[\s\S]*0003-export/,
    ),
  });
});
