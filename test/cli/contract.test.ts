import { cpSync, readdirSync, renameSync, truncateSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { CATALOGUE } from "../../src/cli/catalogue.ts";
import { wordsOf } from "../../src/cli/command.ts";
import { programOf } from "../../src/cli/program.ts";
import { repository } from "../support/repository.ts";
import { BIN, words } from "../support/sandbox.ts";

const COMMANDS = CATALOGUE.flatMap(({ commands }) => commands).map((command) => [wordsOf(command).join(" "), command]);

test.each(COMMANDS)("%s has help with examples, and the parser accepts each", async (name, command) => {
  let help = "";
  const chosen = [];
  const program = () =>
    programOf(
      CATALOGUE,
      async (each) => void chosen.push(each),
      (text) => (help += text),
    );
  await expect(program().parseAsync(words(`${name} --help`), { from: "user" })).rejects.toMatchObject({ exitCode: 0 });
  expect(help).toContain(`Examples:\n  majordomus ${command.examples[0]}`);
  for (const example of command.examples) {
    await program().parseAsync(words(example.replace(/ [<>|] .*/, "")), { from: "user" });
  }
  expect(chosen).toEqual(command.examples.map(() => command));
});

test("the program's help lists every command, and each command's help is its own", async () => {
  const repo = await repository(null);
  const { exit, stdout } = await repo.run("--help");
  expect(exit).toBe(0);
  for (const [name] of COMMANDS) expect(stdout).toContain(`\n  ${name.split(" ")[0]} `);
  const [few, all] = [/Start here:\n(.*?)\n\n/s.exec(stdout)[1], stdout].map((text) =>
    text.match(/(?<=^ {2})[a-z][\w-]*/gm),
  );
  expect(few).toEqual(["init", "status", "ui", "similar", "adr", "doctor"]);
  expect([all.slice(0, few.length), all.length]).toEqual([few, 35]);
  expect((await repo.run("accept --help")).stdout).toMatch(/^Usage: majordomus accept.*--repo.*Examples:/s);
});

test.each([
  ["an unknown command", "colision-check", "did you mean collision-check"],
  ["an unknown option", "collision-check --nwe", "unknown option"],
  ["an option with no value", "collision-check --base", "argument missing"],
  ["a missing subcommand", "adr", "needs one of: next, new"],
  ["a folder that is no repository", "collision-check --repo ../home", "is not in a git repository"],
  ["a folder that does not exist", "--repo nowhere collision-check", "is not a folder"],
])("%s is exit 2, on stderr or as one JSON document", async (_name, command, message) => {
  const repo = await repository(null);
  expect(await repo.run(command)).toMatchObject({ exit: 2, stdout: "", stderr: expect.stringContaining(message) });
  const finding = { level: "FAIL", message: expect.stringContaining(message), remedy: expect.any(String) };
  expect(await repo.json(command)).toMatchObject({ schema: 1, exit: 2, findings: [finding], data: {} });
});

test("--json and --repo work in any position, and even the version is a document", async () => {
  const repo = await repository();
  await repo.git("branch other");
  for (const command of ["--repo repo --json collision-check --new a", "collision-check --new --json a --repo=repo"]) {
    const { stdout, stderr } = await repo.run(command, { cwd: ".." });
    expect([JSON.parse(stdout).data.paths, stderr]).toEqual([["a"], ""]);
  }
  expect((await repo.json("--version")).data.text).toMatch(/^\d+\.\d+\.\d+$/);
});

test("without git, the answer is 12 and says what to install", async () => {
  const repo = await repository();
  const { exit, findings } = await repo.json("collision-check", { env: { PATH: repo.env.HOME } });
  expect([exit, findings[0].remedy]).toEqual([12, expect.stringContaining("install git")]);
});

test.each([
  ["another Node's", (file) => renameSync(file, `${file}.other`)],
  ["cut short", (file) => truncateSync(file, 1000)],
])("the command and the hook work where the compiled code is %s", async (_, spoil) => {
  const repo = await repository();
  await repo.branch("theirs", { "src/a.ts": "a" });
  const copy = repo.path("../copy");
  cpSync(dirname(BIN), copy, { recursive: true });
  const caches = readdirSync(copy).filter((name) => name.endsWith(".cache"));
  expect(caches).toHaveLength(3);
  for (const name of caches) spoil(join(copy, name));
  const run = (line, input) => repo.exec(process.execPath, [join(copy, "bin.cjs"), ...words(line)], { input });
  const event = JSON.stringify({ tool_name: "Write", tool_input: { file_path: repo.path("src/a.ts") } });
  expect([(await run("collision-check --new src/a.ts")).exit, (await run("hook claude", event)).exit]).toEqual([11, 2]);
});
