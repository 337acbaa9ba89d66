import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { after, cold, command, inTurn, job, medians, together } from "./measure.js";
import {
  ADR_FOLDER,
  adopt,
  branchMoverIn,
  featureIn,
  firstEditOf,
  fleetIn,
  hookAt,
  hookOn,
  skillsUnder,
  startIn,
  withoutOutput,
} from "./scenes.js";

const PATHS = 20;
const BASE = "refs/remotes/origin/main";
const SHELL = { tool_name: "Bash", tool_input: { command: "ls" } };
const PROMPT = "The exporter drops a batch when its quota is exceeded. Make it retry with a backoff, and add a test.";
const COLLIDES = { exits: [11] };

const git = (where, line) => job(where, "git", line.split(" "));
const node = ({ repo }) => job(repo, process.execPath, ["-e", "0"]);
const floor = (scene) =>
  together(
    node(scene),
    job(scene.repo, "sh", ["-c", "git for-each-ref --format='%(objectname):some/path' | git cat-file --batch-check"]),
  );
const logOfHeld = ({ repo, held }) => job(repo, "git", ["log", "--all", "--full-history", "-m", "--", held]);
const rawLog = ({ repo }) => git(repo, "log --all --raw");
const statusInEach = (scene) => together(...scene.checkouts().map((each) => git(each, "status")));

// A budget is `limit` times the first of the yardsticks, plus the second.
const NODE = { of: "Node", yardsticks: [node] };
const FLOOR = { of: "floor", yardsticks: [floor] };
const FLOOR_AND_LOG = { of: "floor, plus one log", yardsticks: [floor, logOfHeld] };

const UNMERGED_LOG = {
  of: "the unmerged log",
  yardsticks: [
    (scene) => together(node(scene), git(scene.repo, `log --all --not ${BASE} --name-only --no-renames --format=%B`)),
  ],
};

// A path costs more in a deep and busy folder, so each run asks about another, spread as the files are.
const onFreePaths =
  (name, jobOn) =>
  ({ feature, tree }) =>
    inTurn((round) => jobOn(feature, `${tree.folderAt(round % PATHS)}/bench-${name}.ts`));
const askingAbout = (feature, path) => command(feature, `collision-check --new ${path}`);
const inFeature =
  (line, options) =>
  ({ feature }) =>
    command(feature, line, options);

// Each run asks about something else, so that it has other branches to open.
function inTurnOfSubjects(repo, jobOn) {
  const subjects = repo.git(["log", "-200", "--no-merges", "--format=%s", BASE]).split("\n");
  return inTurn((round) => jobOn(subjects[(round * 7) % subjects.length].match(/\w+/g)?.join(" ") ?? "bench"));
}

// Each arrangement returns what undoes it, so that a row measures the same alone as among the others.
function withHeldPath({ feature, held }) {
  feature.commit({ [held]: "// ours\n" });
  return () => feature.git(["reset", "-q", "--hard", "HEAD~"]);
}

function withRealWork({ feature, tree }) {
  for (const index of [1, 2, 3]) appendFileSync(join(feature.root, tree.fileAt(index)), "const benchRetryLimit = 3;\n");
  return () => feature.git(["reset", "-q", "--hard"]);
}

function withWideScope({ feature }) {
  feature.majordomus("scope", "add", "**/*");
  return () => feature.majordomus("scope", "remove", "**/*");
}

function withContestedFiles(scene) {
  const { repo, tree } = scene;
  repo.git(["switch", "-qc", "contesting"]);
  repo.commit(Object.fromEntries(Array.from({ length: PATHS }, (_, index) => [tree.fileAt(index), "// theirs\n"])));
  repo.git(["commit", "-q", "--amend", "--no-verify", "-m", "Fix #8000000"]);
  repo.git(["switch", "-q", "main"]);
  const narrow = withWideScope(scene);
  return () => {
    narrow();
    repo.git(["branch", "-qD", "contesting"]);
  };
}

function withSkills({ repo }) {
  repo.write(skillsUnder(".ai/repo/skills"));
  return () => {
    repo.git(["reset", "-q", "--hard"]);
    repo.git(["clean", "-qfd"]);
  };
}

function keepingBase({ repo }) {
  const commit = repo.git(["rev-parse", BASE]);
  return () => repo.git(["update-ref", BASE, commit]);
}

const RULER = {
  name: "generate: ruler, as a peer",
  ...NODE,
  arrange(scene) {
    scene.peer = scene.repo.worktree("peer");
    scene.peer.write({ ...skillsUnder(".ruler/skills"), ".ruler/AGENTS.md": "Rules.\n" });
    return () => scene.repo.git(["worktree", "remove", "--force", scene.peer.root]);
  },
  subject: ({ peer }) => job(peer, "ruler", ["apply", "--agents", "claude,zed,antigravity", "--local-only"]),
  isOnlyWarm: true,
};

/** `subject` is timed after each `move`, by default of one branch, and again with no cache. No `limit` is no budget. */
export const BUDGETS = [
  {
    name: `collision-check --added, ${PATHS} free paths`,
    limit: 2.5,
    ...FLOOR,
    subject: inFeature("collision-check --added"),
  },
  { name: "collision-check --new, a free path", limit: 1.7, ...FLOOR, subject: onFreePaths("asked", askingAbout) },
  {
    name: "hook, a new file",
    limit: 1.7,
    ...FLOOR,
    subject: onFreePaths("written", (feature, path) => hookOn(feature, "Write", path)),
  },
  {
    name: "collision-check --added, a held path",
    limit: 2.5,
    ...FLOOR_AND_LOG,
    arrange: withHeldPath,
    subject: inFeature("collision-check --added", COLLIDES),
  },
  {
    name: "collision-check --new, a held path",
    limit: 1.7,
    ...FLOOR_AND_LOG,
    subject: ({ feature, held }) => command(feature, `collision-check --new ${held}`, COLLIDES),
  },
  {
    name: "hook, a held path",
    limit: 1.7,
    ...FLOOR_AND_LOG,
    subject: ({ feature, held }) => hookOn(feature, "Write", held, { exits: [2] }),
  },
  {
    name: "collision-check --new, the base has moved",
    ...FLOOR,
    arrange: keepingBase,
    move: ({ repo }) => repo.advance(BASE),
    subject: onFreePaths("later", askingAbout),
    isOnlyWarm: true,
  },
  {
    name: "collision-check --all",
    limit: 1.5,
    of: "git log --all --raw",
    yardsticks: [rawLog],
    subject: ({ repo }) => command(repo, "collision-check --all", { exits: [0, 11] }),
  },
  {
    name: "adr next --offline",
    limit: 1.5,
    of: "Node + git log --all -- DIR",
    yardsticks: [(scene) => together(node(scene), git(scene.repo, `log --all -- ${ADR_FOLDER}`))],
    subject: inFeature("adr next --offline"),
  },
  {
    name: "hook, a later in-scope edit",
    limit: 2,
    ...NODE,
    subject: ({ feature, edited }) => hookOn(feature, "Edit", edited),
  },
  {
    name: "hook, a first edit",
    limit: 3,
    ...FLOOR,
    arrange: withWideScope,
    subject: ({ feature, tree }) => inTurn((round) => firstEditOf(feature, tree.fileAt(round))),
  },
  {
    name: "hook, a first edit of a contested file",
    limit: 3,
    ...FLOOR,
    arrange: withContestedFiles,
    subject: ({ feature, tree }) => inTurn((round) => firstEditOf(feature, tree.fileAt(round % PATHS))),
  },
  {
    name: "hook, a prompt",
    limit: 3,
    ...FLOOR,
    subject: ({ feature }) =>
      inTurn((round) => hookAt(feature, "UserPromptSubmit", { prompt: `${PROMPT} See #${9_000_000 + round}.` })),
  },
  {
    name: "hook, a prompt that a branch answers",
    ...FLOOR,
    arrange: withContestedFiles,
    subject: ({ feature }) =>
      inTurn(() => hookAt(feature, "UserPromptSubmit", { session_id: randomUUID(), prompt: "Fix #8000000" })),
  },
  {
    name: "hook, after a command that changed nothing",
    limit: 2.5,
    of: "Node + git status",
    yardsticks: [(scene) => together(node(scene), git(scene.feature, "status"))],
    arrange: withRealWork,
    subject: ({ feature }) => hookAt(feature, "PostToolUse", SHELL),
  },
  {
    name: "hook, a look at everyone's work",
    ...FLOOR,
    arrange: withRealWork,
    subject: ({ feature }) => inTurn(() => hookAt(feature, "PostToolUse", { ...SHELL, session_id: randomUUID() })),
  },
  { name: "similar", limit: 1.5, ...UNMERGED_LOG, arrange: withRealWork, subject: inFeature("similar --offline") },
  {
    name: "similar TEXT",
    limit: 1.5,
    ...UNMERGED_LOG,
    subject: ({ feature, repo }) => inTurnOfSubjects(repo, (words) => command(feature, `similar --offline ${words}`)),
  },
  { name: "similar --all", ...UNMERGED_LOG, subject: inFeature("similar --all --offline") },
  { name: "context", ...FLOOR, subject: inFeature("context") },
  { name: "check, in scope", limit: 3.5, ...NODE, subject: inFeature("check") },
  { name: "doctor", limit: 4.5, ...NODE, subject: inFeature("doctor") },
  { name: "doctor --staged", limit: 4.5, ...NODE, subject: inFeature("doctor --staged") },
  {
    name: "generate, 50 new skills",
    limit: 4,
    ...NODE,
    arrange: withSkills,
    subject: ({ repo }) => command(repo, "generate", { before: withoutOutput(repo) }),
  },
  {
    name: "generate, 50 skills, no change",
    limit: 4,
    ...NODE,
    arrange: withSkills,
    subject: ({ repo }) => command(repo, "generate"),
  },
  ...(spawnSync("ruler", ["--version"]).error ? [] : [RULER]),
  // These come last: one replaces the task, and the others leave their checkouts.
  { name: "start, a glob over a busy folder", ...FLOOR, subject: ({ feature, tree }) => startIn(feature, tree) },
  {
    name: "status, 30 checkouts",
    limit: 2,
    of: "git status in each",
    yardsticks: [statusInEach],
    subject: ({ repo }) => command(repo, "status"),
  },
  {
    name: "status, 30 checkouts and a held path",
    limit: 2,
    of: "git status in each, plus one log",
    yardsticks: [statusInEach, logOfHeld],
    arrange: withHeldPath,
    subject: ({ repo }) => command(repo, "status"),
  },
];

function sceneIn(repo) {
  const tree = adopt(repo, 200);
  const { feature, edited } = featureIn(repo, tree, PATHS);
  const held = `${tree.usualFolder}/bench-held.ts`;
  repo.git(["switch", "-qc", "rival"]);
  repo.commit({ [held]: "// theirs\n" });
  repo.git(["switch", "-q", "main"]);
  let fleet;
  const checkouts = () => {
    fleet ??= fleetIn(repo, tree, 28);
    return [repo, feature, ...fleet];
  };
  return { repo, tree, feature, edited, held, checkouts };
}

/** Each budget as a ratio of medians within this run. */
export function measureBudgets(repo, budgets, runs) {
  const scene = sceneIn(repo);
  const moveBranch = branchMoverIn(repo);
  const [allowance] = medians([rawLog(scene)], Math.min(runs, 3));
  const rows = budgets.map(
    ({ name, limit = Infinity, of, yardsticks, arrange, move = moveBranch, subject, isOnlyWarm }) => {
      const undo = arrange?.(scene);
      const timed = subject(scene);
      const states = [after(() => move(scene), timed), ...(isOnlyWarm ? [] : [cold(repo, timed)])];
      const times = medians([...yardsticks.map((each) => each(scene)), ...states], runs);
      undo?.();
      const lengths = times.splice(0, yardsticks.length);
      const [[unit, further = 0], [warmTime, coldTime]] = [lengths, times];
      const allowed = limit * unit + further;
      return {
        name,
        limit,
        allowed,
        // Against two yardsticks, no one ratio says anything.
        ratio: further ? undefined : warmTime / unit,
        yardstick: `${of} (${lengths.map(Math.round).join(" ms, ")} ms)`,
        warm: { time: warmTime, holds: warmTime <= allowed },
        cold: coldTime && { time: coldTime, holds: coldTime <= allowed + allowance },
      };
    },
  );
  return { rows, rawLog: allowance };
}
