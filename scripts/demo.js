// Four agents in one scratch repository, and the real command keeping them apart. `--keep` leaves the repository.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const BIN = fileURLToPath(new URL("../dist/bin.cjs", import.meta.url));
const folder = realpathSync(mkdtempSync(join(tmpdir(), "majordomus-demo-")));
const inherited = Object.entries(process.env).filter(([name]) => !/^(GIT_|GH_|GITLAB_|GITHUB_)/.test(name));
const env = { ...Object.fromEntries(inherited), GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" };
const styled = (code, text) => (process.stdout.isTTY && !process.env.NO_COLOR ? `\x1b[${code}m${text}\x1b[0m` : text);

/** Runs a command in a checkout, and stops the demo if it does not exit as the story says. */
function run(checkout, [program, ...args], { exit = 0, input } = {}) {
  const line = program === "majordomus" ? [process.execPath, [BIN, ...args]] : [program, args];
  const options = { cwd: join(folder, checkout), env: { ...env, MAJORDOMUS_AGENT: checkout }, input, encoding: "utf8" };
  const { status, stdout, stderr } = spawnSync(...line, options);
  if (status !== exit)
    throw new Error(`${program} ${args.join(" ")} exited with ${status}, not ${exit}:\n${stdout}${stderr}`);
  return (stdout + stderr).trim().replaceAll(`${folder}/`, "../");
}

function show(checkout, command, { label, ...options } = {}) {
  const typed = command.map((word) => (word.includes(" ") ? `"${word}"` : word)).join(" ");
  console.log(`${styled(36, `${checkout} $`)} ${label ?? typed}`);
  const output = run(checkout, command, options).replaceAll(". Next: ", "\n     Next: ");
  const coloured = output.replace(/^(FAIL|WARN|OK)\b/gm, (level) =>
    styled({ FAIL: 31, WARN: 33, OK: 32 }[level], level),
  );
  console.log([coloured, options.exit && styled(2, `(exit ${options.exit})`)].filter(Boolean).join("\n"));
}

function write(checkout, path, text) {
  mkdirSync(dirname(join(folder, checkout, path)), { recursive: true });
  writeFileSync(join(folder, checkout, path), text);
}

function commit(checkout, message) {
  run(checkout, ["git", "add", "-A"]);
  run(checkout, ["git", "commit", "-qm", message]);
}

const scene = (text) => console.log(`\n${styled(1, text)}`);

function setUp() {
  write("shop", "docs/adr/0001-record-decisions.md", "# 1. Record decisions\n");
  write("shop", "src/orders.ts", "export const orders = [];\n");
  run("shop", ["git", "init", "-q", "-b", "main"]);
  run("shop", ["git", "config", "user.name", "agent"]);
  run("shop", ["git", "config", "user.email", "agent@example.invalid"]);
  commit("shop", "Start the shop");
  run("shop", ["majordomus", "init"]);
  commit("shop", "Adopt majordomus");
  for (const name of ["throttle", "quota", "retries", "csv"])
    run("shop", ["git", "worktree", "add", "-q", "-b", name, `../${name}`]);
}

const bucket = (body) => `export class TokenBucket {\n  refillPerSecond = 10;\n  tryConsume() { ${body} }\n}\n`;

function twins() {
  write("throttle", "src/throttle/bucket.ts", bucket("return this.tokens-- > 0;"));
  commit("throttle", "Rate limit the API");
  write("quota", "lib/limiter.ts", bucket("return --this.left >= 0;"));
  show("quota", ["majordomus", "similar"]);
}

function story() {
  console.log('A scratch repository after "majordomus init", with each agent in its own worktree.');

  scene("1. Two agents build one thing under two names. They share no path, and neither has told anyone.");
  twins();

  scene("2. Two others say what they are about to build. The second hears of the first.");
  show("retries", ["majordomus", "announce", "retry failed exports", "--scope", "src/export"]);
  show("csv", ["majordomus", "announce", "export orders as CSV", "--scope", "src/export"]);

  scene("3. One writes a queue, and has not even committed it. The other is about to write its own.");
  write("retries", "src/export/queue.ts", "export class RetryQueue {}\n");
  show("csv", ["majordomus", "collision-check", "--new", "src/export/queue.ts"], { exit: 11 });

  scene("4. An agent that skips the check is stopped at the write, by its client's hook.");
  const event = {
    hook_event_name: "PreToolUse",
    tool_name: "Write",
    tool_input: { file_path: join(folder, "csv/src/export/queue.ts") },
  };
  show("csv", ["majordomus", "hook", "claude"], {
    exit: 2,
    input: JSON.stringify(event),
    label: "(Claude Code writes src/export/queue.ts)",
  });

  scene("5. One records a decision, and its number is reserved.");
  show("retries", ["majordomus", "adr", "new", "Retry exports from a queue", "--offline"]);
  commit("retries", "Retry exports from a queue");

  scene("6. The other guesses a number from what it can see. Git would merge the two cleanly; the commit is refused.");
  write("csv", "docs/adr/0002-export-as-csv.md", "# 2. Export as CSV\n");
  run("csv", ["git", "add", "-A"]);
  show("csv", ["git", "commit", "-qm", "Export as CSV"], { exit: 1 });

  scene("7. One command mends it.");
  show("csv", ["majordomus", "adr", "renumber", "docs/adr/0002-export-as-csv.md", "--offline"]);
  commit("csv", "Export as CSV");

  scene("8. The whole picture.");
  show("shop", ["majordomus", "status"]);
}

try {
  setUp();
  story();
} finally {
  if (process.argv.includes("--keep")) console.log(`\nThe repository is kept in ${folder}.`);
  else rmSync(folder, { recursive: true, force: true });
}
