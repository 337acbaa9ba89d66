// Leaves V8's code cache beside each door, for `openDoor` in src/bin.ts. A cache of every function takes longer to read
// than one of those that the usual commands run, so this runs them once in a scratch repository.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** Each run adds what it compiled to the cache that it started from. */
const RECORDER = `
const vm = require("node:vm");
vm.Script = class extends vm.Script {
  constructor(source, options) {
    super(source, options);
    const cache = options.filename.replace(/cjs$/, process.versions.v8 + ".cache");
    process.on("exit", () => require("node:fs").writeFileSync(cache, this.createCachedData()));
  }
};`;

const COMMANDS = [
  "collision-check --new src/free.ts",
  "collision-check --added",
  "adr next --offline",
  "similar --offline",
  "check",
  "generate",
  "doctor",
  "status",
  "mcp",
];

export function recordCodeCaches(dist, doors) {
  for (const door of doors) writeFileSync(join(dist, `${door}.${process.versions.v8}.cache`), "");
  const home = mkdtempSync(join(tmpdir(), "majordomus-build-"));
  try {
    rehearse(join(dist, "bin.cjs"), home);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

function rehearse(bin, home) {
  const cwd = join(home, "repo");
  const { PATH, SystemRoot } = process.env;
  const env = { PATH, SystemRoot, HOME: home, GIT_CONFIG_NOSYSTEM: "1" };
  const identity = ["-c", "user.name=build", "-c", "user.email=build@example.invalid"];
  const git = (line) => execFileSync("git", [...identity, ...line.split(" ")], { cwd, env });
  const write = (path, text) => {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  };
  const commit = (path, text) => {
    write(path, text);
    git("add -A");
    git("commit -q --no-verify -m change");
  };
  const run = (line, input = "", flags = []) => {
    const { status, stderr } = spawnSync(process.execPath, [...flags, bin, ...line.split(" ")], { cwd, env, input });
    if (status !== 0) throw new Error(`majordomus ${line} exited with ${status}: ${stderr}`);
  };
  // The first run fills the repository's cache, as all but a user's first will find it.
  const recording = ["--require", join(home, "recorder.cjs")];
  const record = (line) => {
    run(line);
    run(line, "", recording);
  };

  write("../recorder.cjs", RECORDER);
  write("docs/adr/0001-start.md", "# 1. Start\n");
  write(".ai/repo/skills/review/SKILL.md", "---\nname: review\ndescription: Reviews a change\n---\n");
  git("init -q -b main");
  run("init");
  commit("src/app.ts", "app\n");
  git("switch -qc theirs");
  commit("src/theirs.ts", "");
  commit("src/app.ts", "theirs\n");
  git("switch -qc ours main");
  commit("src/ours.ts", "");
  run("start work --scope src/**");
  for (const line of COMMANDS) record(line);
  const hear = (sessions, hook_event_name, rest) => {
    const [first, second] = sessions.map((session_id) => JSON.stringify({ session_id, cwd, hook_event_name, ...rest }));
    run("hook claude", first);
    run("hook claude", second, recording);
  };
  for (const file_path of ["src/app.ts", "src/new.ts"])
    hear(["one", "another"], "PreToolUse", { tool_name: "Write", tool_input: { file_path } });
  // Every edit pays for reading this cache, so it leaves out the comparison of work: a large clone seldom gets that far.
  const refs = Array.from({ length: 200 }, (_, index) => `create refs/heads/idle-${index} main\n`);
  execFileSync("git", ["update-ref", "--stdin"], { cwd, env, input: refs.join("") });
  hear(["one", "one"], "UserPromptSubmit", { prompt: "Retry the uploads from a queue" });
  hear(["one", "one"], "PostToolUse", { tool_name: "Bash", tool_input: { command: "ls" } });
}
