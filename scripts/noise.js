// How much does the hook say? Replays the edits of real pull requests through it, each beside the branches of its day.
// node scripts/noise.js MIRROR [--pulls 50] [--read]; MIRROR is a bare clone with refs/pull/*/head.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { pulls: { type: "string", default: "50" }, read: { type: "boolean" } },
});
const BIN = fileURLToPath(new URL("../dist/bin.cjs", import.meta.url));
const WEEK = 7 * 86_400;

const mirror = resolve(positionals[0] ?? ".");
const folder = realpathSync(mkdtempSync(join(tmpdir(), "majordomus-noise-")));
const root = join(folder, "repo");
const env = { PATH: process.env.PATH, HOME: folder, GIT_CONFIG_NOSYSTEM: "1" };
const bytesOf = (args, cwd = root) => execFileSync("git", args, { cwd, env, maxBuffer: 1 << 30, stdio: "pipe" });
const git = (args, cwd) => bytesOf(args, cwd).toString().trim();
const linesOf = (args, cwd) => git(args, cwd).split("\n").filter(Boolean);

function readHistory() {
  const commits = new Map();
  for (const line of linesOf(["log", "--all", "--format=%H%x00%P%x00%ct%x00%s"], mirror)) {
    const [id, parents, time, subject] = line.split("\0");
    commits.set(id, { parents: parents.split(" ").filter(Boolean), time: Number(time), subject });
  }
  const refs = linesOf(["for-each-ref", "--format=%(refname) %(objectname)"], mirror).map((line) => line.split(" "));
  const named = (pattern) => refs.flatMap(([ref, id]) => (pattern.test(ref) ? [[pattern.exec(ref)[1], id]] : []));
  const mainline = linesOf(["rev-list", "--first-parent", "HEAD"], mirror);
  const merges = mainline.flatMap((id) => {
    const [, merged, squashed] = /^Merge pull request #(\d+)|\(#(\d+)\)$/.exec(commits.get(id).subject) ?? [];
    return merged || squashed ? [[merged ?? squashed, id]] : [];
  });
  return {
    commits,
    mainline,
    merges: new Map(merges),
    heads: named(/^refs\/heads\/(.*)/),
    pulls: named(/^refs\/pull\/(\d+)\/head/),
  };
}

const { commits, mainline, merges, heads, pulls } = readHistory();

function asOf(time, tip) {
  let id = tip;
  while (id && commits.get(id).time > time) [id] = commits.get(id).parents;
  return id;
}

/** Its commits, oldest first, as the base stood before it landed. */
function commitsOf([number, tip]) {
  const base = commits.get(merges.get(number))?.parents[0] ?? mainline[0];
  return linesOf(["rev-list", "--reverse", "--first-parent", tip, `^${base}`], mirror);
}

/** The branches as they stood, merged ones too where nobody deleted them, and the pull requests that were open. */
function stage(time, own, tip) {
  const isOpen = ([number, id]) => time < (commits.get(merges.get(number))?.time ?? commits.get(id).time + WEEK);
  const base = asOf(time, mainline[0]);
  const seen = new Set([undefined, ...mainline, ...own]);
  const refs = [`${base} refs/remotes/origin/main`];
  for (const [name, id] of [...heads, ...pulls.filter(isOpen).map(([number, id]) => [`pr/${number}`, id])]) {
    const then = id === tip ? undefined : asOf(time, id);
    if (!seen.has(then) && name !== "main") refs.push(`${then} refs/remotes/origin/${name}`);
    seen.add(then);
  }
  writeFileSync(join(root, ".git/packed-refs"), `${refs.join("\n")}\n`);
  return refs.length - 1;
}

/** Each event comes a minute after the last, so that no rest between two looks keeps a note back. */
let minutes = 0;
function hook(session_id, hook_event_name, rest = {}) {
  const input = JSON.stringify({ session_id, cwd: root, hook_event_name, ...rest });
  const options = { cwd: root, input, env: { ...env, MINUTES: String(++minutes) } };
  const { stdout, stderr, status } = spawnSync(
    process.execPath,
    ["-r", join(folder, "clock.cjs"), BIN, "hook", "claude"],
    options,
  );
  if (status === 0 && stderr.length > 0) throw new Error(String(stderr));
  const { additionalContext = "", permissionDecisionReason } =
    JSON.parse(String(stdout) || "{}").hookSpecificOutput ?? {};
  return { text: additionalContext, block: permissionDecisionReason };
}

function* editsIn(session, id) {
  const fields = git(["diff-tree", "-r", "-z", "--no-renames", "--name-status", `${id}^`, id]).split("\0");
  for (let at = 0; at + 1 < fields.length; at += 2) {
    const file_path = join(root, fields[at + 1]);
    if (fields[at] === "D") {
      rmSync(file_path, { force: true });
      yield hook(session, "PostToolUse", { tool_name: "Bash", tool_input: { command: "rm" } });
      continue;
    }
    const content = bytesOf(["show", `${id}:${fields[at + 1]}`]);
    const call = { tool_name: "Write", tool_input: { file_path, content: content.toString() } };
    yield hook(session, "PreToolUse", call);
    mkdirSync(dirname(file_path), { recursive: true });
    writeFileSync(file_path, content);
    yield hook(session, "PostToolUse", call);
  }
}

/** One session: a start, the first subject as its prompt, each commit's files by `Write`, and a shell command to commit. */
function replay([number, tip], own) {
  const [session, answers] = [`pull-${number}`, []];
  const first = commits.get(own[0]);
  const branches = stage(first.time, own, tip);
  git(["checkout", "-qf", "-B", "replayed", first.parents[0]]);
  git(["clean", "-qfdx"]);
  const briefing = hook(session, "SessionStart").text;
  answers.push(hook(session, "UserPromptSubmit", { prompt: first.subject }));
  for (const id of own) {
    stage(commits.get(id).time, own, tip);
    if (commits.get(id).parents.length === 1) answers.push(...editsIn(session, id));
    git(["reset", "-q", "--hard", id]);
    answers.push(hook(session, "PostToolUse", { tool_name: "Bash", tool_input: { command: "git commit" } }));
  }
  hook(session, "SessionEnd");
  rmSync(join(root, ".git/majordomus/reservations"), { recursive: true, force: true });
  const notes = answers.flatMap(({ text }) => text.split("\n").filter(Boolean));
  const files = linesOf(["log", "--no-merges", "--no-walk", "--name-only", "--format=", ...own]);
  return {
    number,
    branches,
    files: new Set(files).size,
    briefing,
    notes,
    blocks: answers.flatMap(({ block }) => block ?? []),
  };
}

const median = (numbers) => numbers.toSorted((one, other) => one - other)[numbers.length >> 1];
const sizeOf = (texts) => Buffer.byteLength(texts.join(""));

try {
  git(["init", "-q", "-b", "replayed", root], folder);
  writeFileSync(join(root, ".git/objects/info/alternates"), `${join(mirror, "objects")}\n`);
  writeFileSync(
    join(folder, "clock.cjs"),
    "const { now } = Date; Date.now = () => now() + process.env.MINUTES * 60000;",
  );
  const all = pulls
    .toSorted(([one], [other]) => one - other)
    .flatMap((pull) => {
      const own = commitsOf(pull);
      return own.length > 0 && commits.get(own[0]).parents.length > 0 ? [{ pull, own }] : [];
    });
  const wanted = Math.min(Number(values.pulls), all.length);
  const rows = [];
  console.log("pull\tbranches\tfiles\tnotes\tbytes\tblocks\tbriefing");
  for (let index = 0; index < wanted; index++) {
    const { pull, own } = all[Math.floor(((index + 0.5) * all.length) / wanted)];
    const row = replay(pull, own);
    const { number, branches, files, notes, blocks, briefing } = row;
    console.log(
      [`#${number}`, branches, files, notes.length, sizeOf(notes), blocks.length, sizeOf([briefing])].join("\t"),
    );
    if (values.read) for (const text of [...notes, ...blocks]) console.log(`  ${text.replaceAll("\n", " ")}`);
    rows.push(row);
  }
  const counts = rows.map(({ notes }) => notes.length);
  const statements = rows.map(({ notes }) => notes.map((note) => note.replace(/\d+[smhd] ago/g, "")));
  console.log(
    `\n${rows.length} pull requests: median ${median(counts)} notes and ${median(rows.map(({ notes }) => sizeOf(notes)))} bytes,`,
    `mean ${(counts.reduce((sum, each) => sum + each) / rows.length).toFixed(1)}, most ${Math.max(...counts)},`,
    `${counts.filter((each) => each === 0).length} with none; longest note ${Math.max(0, ...rows.flatMap(({ notes }) => notes.map((note) => sizeOf([note]))))} bytes;`,
    `${statements.reduce((sum, each) => sum + each.length - new Set(each).size, 0)} said twice`,
  );
} finally {
  rmSync(folder, { recursive: true, force: true });
}
