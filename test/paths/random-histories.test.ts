import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { repository } from "../support/repository.ts";
import { linesOf, on, story, verdicts } from "./support.ts";

const BRANCHES = ["main", "mine", "b", "c", "d"];
const PATHS = ["a.ts", "lib/b.ts", "lib/c.ts", "lib/index.ts", "yarn.lock"];
const OLD = { "lib/old": linesOf("old", 6) };
const ALL = [...PATHS, ...Object.keys(OLD)];
const LONG = linesOf("long", 22);
const START = Date.parse("2024-01-01");
const EMPTY = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";

const step = fc.record({
  action: fc.constantFrom(
    "write",
    "write",
    "write",
    "edit",
    "edit",
    "pick",
    "delete",
    "merge",
    "cross",
    "squash",
    "rebase",
    "fork",
    "copy",
    "copy",
    "move",
    "move",
  ),
  branch: fc.constantFrom(...BRANCHES, "mine", "b", "c"),
  other: fc.constantFrom(...BRANCHES),
  path: fc.constantFrom(...PATHS),
  text: fc.constantFrom("", "1", "2", "3", "4", "5", `${LONG}6`, `${LONG}7`, `${LONG}8`, `${LONG}9`),
});

/** Plays the steps on a model of each branch's files, and gives the commits that they make. */
function commitsOf(steps) {
  const trees = new Map([["main", OLD]]);
  const commits = [on("pages", Object.fromEntries(PATHS.map((path) => [path, "built"])), { from: null })];
  const lastWrites = new Map();
  const commit = (branch, tree, rest) => {
    trees.set(branch, tree);
    const files = Object.fromEntries(ALL.map((path) => [path, tree[path] ?? null]));
    // Two commits in each second, with one subject.
    const time = START + Math.floor(commits.length / 2) * 1000;
    commits.push(on(branch, files, { time, authored: time, message: "work", ...rest }));
  };
  for (const branch of BRANCHES) commit(branch, OLD);
  for (const { action, branch, other, path, text } of steps) {
    const [ours, theirs, base] = [branch, other, "main"].map((name) => trees.get(name));
    const { [path]: _, ...without } = ours;
    if (action === "write") {
      commit(branch, { ...ours, [path]: text });
      lastWrites.set(other, { path, authored: commits.at(-1).authored });
    } else if (action === "copy") {
      const original = lastWrites.get(other) ?? [...lastWrites.values()][0];
      if (original) commit(branch, { ...ours, [original.path]: text }, { authored: original.authored });
    } else if (action === "move") {
      const { "lib/old": moved, ...rest } = ours;
      if (moved) commit(branch, { ...rest, "lib/c.ts": moved + branch });
    } else if (action === "edit")
      commit(branch, Object.fromEntries(Object.keys(ours).map((file) => [file, ours[file] + text])));
    else if (action === "delete") commit(branch, without);
    else if (action === "merge" && branch !== other) commit(branch, { ...theirs, ...ours }, { merge: other });
    else if (branch === "main") commit("main", without);
    else if (action === "pick") commit(branch, { ...ours, ...theirs });
    else if (action === "squash") commit("main", { ...base, ...ours });
    else if (action === "rebase") commit(branch, { ...base, ...ours }, { from: "main" });
    else if (action === "fork") commit(branch, theirs, { from: other });
    else if (action === "cross") {
      // Both merge the same two commits, which leaves two merge bases.
      commit("before", ours, { from: branch });
      commit(branch, { ...base, ...ours }, { from: "before", merge: "main" });
      commit("main", { ...without, ...base }, { merge: "before" });
    }
  }
  return commits;
}

/** The verdict table as it is written, with one git call for each question. */
function slowReading(repo, seen) {
  const answers = new Map();
  const git = (command) => {
    const ask = () => spawnSync("git", command.split(" "), { cwd: repo.root, env: repo.env, encoding: "utf8" }).stdout;
    if (!answers.has(command)) answers.set(command, ask().split("\n").filter(Boolean));
    return answers.get(command);
  };
  const filesOf = (commit) => git(`ls-tree -r ${commit}`).map((line) => line.split(/\s/));
  const blob = (commit, path) => filesOf(commit).find((file) => file[3] === path)?.[2];
  const parentsOf = (commit) =>
    git("rev-list --all --parents")
      .find((line) => line.startsWith(commit))
      .split(" ")
      .slice(1);
  const historyOf = (branch) => git(branch === "main" ? "rev-list main" : `rev-list main..${branch}`);
  const adds = (branch, path) => {
    const forks = git(`merge-base --all main ${branch === "main" ? "mine" : branch}`);
    return Boolean(blob(branch, path)) && forks.length > 0 && forks.every((fork) => !blob(fork, path));
  };
  const writers = (branch, path) =>
    historyOf(branch).filter((commit) =>
      parentsOf(commit).every((parent) => blob(parent, path) !== blob(commit, path)),
    );
  const versions = (branch, path) => [branch, ...writers(branch, path)].map((commit) => blob(commit, path));
  const hasLanded = (branch, path) => versions("main", path).includes(blob(branch, path));

  const additions = (branch, path) =>
    writers(branch, path).filter(
      (commit) => blob(commit, path) && parentsOf(commit).every((parent) => !blob(parent, path)),
    );
  const datesOf = (commit) =>
    git("log --all --format=%H,%at,%ct,%s")
      .find((line) => line.startsWith(commit))
      .split(",");
  const areCopies = (...pair) => {
    const [[, written, , subject], [, alsoWritten, , alsoSubject]] = pair.map(datesOf);
    const isRewritten = pair.map(datesOf).some(([, authored, committed]) => authored !== committed);
    return pair[0] === pair[1] || (written === alsoWritten && subject === alsoSubject && isRewritten);
  };
  const haveOneAddition = (one, other, path) =>
    additions(one, path).some((ours) => additions(other, path).some((theirs) => areCopies(ours, theirs)));
  const compared = (...blobs) => {
    const [one, other] = blobs.map((id) => new Set(git(`cat-file blob ${id}`)));
    const sizes = [one.size, other.size];
    return {
      shared: [...one].filter((line) => other.has(line)).length,
      smaller: Math.min(...sizes),
      larger: Math.max(...sizes),
    };
  };
  const hasMoved = (branch, path, former) => {
    const { shared = 0, larger = 1 } = former && !blob(branch, "lib/old") ? compared(former, blob(branch, path)) : {};
    return shared * 2 >= larger;
  };
  const bothMoved = (head, holder, path) => {
    const formerOf = (side) => git(`merge-base --all main ${side}`).map((fork) => blob(fork, "lib/old"))[0];
    const former = (holder === "main" || formerOf(holder)) && formerOf(head);
    return hasMoved(head, path, former) && hasMoved(holder, path, former);
  };
  const isNear = (head, holder, path) => {
    const [ours, theirs] = [head, holder].map((side) =>
      [side, ...additions(side, path).slice(-1)].map((commit) => blob(commit, path)),
    );
    return ours
      .flatMap((one) => theirs.map((other) => compared(one, other)))
      .some(({ shared, smaller }) => shared >= 20 && shared >= smaller * 0.75);
  };

  const verdict = (head, holder, path) => {
    const shared = (file) => writers(head, file).filter((commit) => historyOf(holder).includes(commit));
    const isTelling = (id, file) => id && id !== EMPTY && !shared(file).some((commit) => blob(commit, file) === id);
    const isEvidence = (file) =>
      adds(head, file) &&
      adds(holder, file) &&
      blob(head, file) === blob(holder, file) &&
      isTelling(blob(head, file), file) &&
      !/index|lock/.test(file) &&
      !hasLanded(head, file) &&
      !filesOf("main").some((entry) => entry[2] === blob(head, file));
    if (path === "yarn.lock") return "derived";
    if (holder !== "main" && hasLanded(holder, path)) return "landed";
    if (blob(head, path) === blob(holder, path)) return "same";
    if (haveOneAddition(head, holder, path)) return "stacked";
    if (!blob(head, path)) return "collision";
    const carries = (side) => side !== "main" && haveOneAddition(side, "main", path);
    const isKept = holder !== "main" && writers(head, path).length === 0 && hasLanded(head, path);
    if (carries(head) || carries(holder) || isKept) return "stacked";
    const isInBoth = (id) => isTelling(id, path) && versions(holder, path).includes(id);
    if (versions(head, path).some(isInBoth) || ALL.some(isEvidence)) return "copy";
    const rule = [bothMoved, isNear].find((fits) => fits(head, holder, path));
    if (rule) seen.add(rule.name);
    return rule ? "copy" : "collision";
  };

  const branches = git("branch --format=%(refname:short)");
  const against = (paths) =>
    paths.flatMap((path) =>
      branches
        .filter((holder) => holder !== "mine" && adds(holder, path))
        .map((holder) => `${verdict("mine", holder, path)} ${path} ${holder}`),
    );
  const among = (path) => {
    const open = branches.filter((branch) => branch !== "main" && adds(branch, path) && !hasLanded(branch, path));
    const rivals = blob("main", path) ? [...open, "main"] : open;
    return open.flatMap((one) =>
      rivals
        .filter((other) => verdict(one, other, path) === "collision")
        .flatMap((other) => [one, other].map((each) => `collision ${path} ${each}`)),
    );
  };
  const isAtFork = (path) => git("merge-base --all main mine").some((fork) => blob(fork, path));
  return {
    "--added": against(ALL.filter((path) => adds("mine", path))),
    [`--new ${PATHS.join(" ")}`]: against(PATHS.filter((path) => !isAtFork(path))),
    "--all": [...new Set(ALL.flatMap(among))],
  };
}

test("on random histories, the survey agrees with a plain reading of the verdict table", async () => {
  const seen = new Set();
  for (const steps of fc.sample(fc.array(step, { minLength: 18, maxLength: 26 }), {
    seed: 7,
    numRuns: 16,
    unbiased: true,
  })) {
    const repo = await story(await repository({ "lib/keep": "kept", ...OLD }), ...commitsOf(steps));
    for (const [mode, expected] of Object.entries(slowReading(repo, seen))) {
      expect(
        await verdicts(repo, mode),
        `${mode} after ${JSON.stringify(steps).replaceAll(JSON.stringify(LONG).slice(1, -1), "LONG")}`,
      ).toEqual(expected.sort());
      for (const line of expected) seen.add(line.split(" ")[0]);
    }
  }
  expect([...seen].sort()).toEqual([
    "bothMoved",
    "collision",
    "copy",
    "derived",
    "isNear",
    "landed",
    "same",
    "stacked",
  ]);
});
