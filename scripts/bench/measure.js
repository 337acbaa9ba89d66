import { spawnSync } from "node:child_process";
import { existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { BIN, ENV } from "./workspace.js";

/** Something to time. A run that does not exit as expected stops the benchmark: it would have measured nothing. */
export function job(workspace, program, args, { exits = [0], input, before } = {}) {
  const run = ({ extra = [] } = {}) => {
    before?.();
    const started = performance.now();
    const result = spawnSync(program, [...extra, ...args], {
      cwd: workspace.root,
      env: ENV,
      input,
      maxBuffer: 2 ** 30,
    });
    const time = performance.now() - started;
    // The hook fails open, so its exit code does not tell.
    const hasChecked = !/not fully checked|nothing was checked|^WARN internal/m.test(result.stdout + result.stderr);
    if (exits.includes(result.status) && hasChecked) return { time, stderr: String(result.stderr) };
    throw new Error(
      `${program} ${args.join(" ")} exited with ${result.status}:\n${String(result.stdout + result.stderr).slice(0, 2000)}`,
    );
  };
  return { run };
}

export const command = (workspace, line, options) =>
  job(workspace, process.execPath, [BIN, ...line.split(" ")], options);

/** Jobs timed one after another, as one. */
export const together = (...jobs) => ({ run: () => ({ time: jobs.reduce((sum, each) => sum + each.run().time, 0) }) });

/** A job that is another in each round. */
export const inTurn = (jobOf) => ({ run: (options) => jobOf(options.round).run(options) });

/** The job, each time after `change`, which is not timed. */
export const after = (change, { run }) => ({
  run(options) {
    change();
    return run(options);
  },
});

/** The job with no cache. That is put back afterwards, so that the warm runs in between find what they left. */
export const cold = (repo, { run }) => ({
  run(options) {
    const [cache, aside] = [".git/majordomus/cache", ".git/cache-aside"].map((path) => join(repo.root, path));
    if (existsSync(cache)) renameSync(cache, aside);
    const result = run(options);
    rmSync(cache, { recursive: true, force: true });
    if (existsSync(aside)) renameSync(aside, cache);
    return result;
  },
});

export const median = (values) => values.toSorted((one, other) => one - other)[Math.floor(values.length / 2)];

/** The median milliseconds of each job. They take turns, so a change in the machine's load falls on all alike. */
export function medians(jobs, runs) {
  for (const each of jobs) each.run({ round: runs });
  const rounds = Array.from({ length: runs }, (_, round) => jobs.map((each) => each.run({ round }).time));
  return jobs.map((_, index) => median(rounds.map((round) => round[index])));
}

const REPORT_MEMORY =
  'data:text/javascript,process.on("exit",()=>process.stderr.write("\\nnode "+process.resourceUsage().maxRSS))';

const SAMPLER = existsSync("/proc/self/smaps_rollup")
  ? [fileURLToPath(new URL("peak-memory.js", import.meta.url))]
  : [];

export const MEMORY_MEASURED =
  SAMPLER.length > 0
    ? "the peak of the proportional set sizes of Node and its git processes together, sampled from /proc every 5 ms, and at least Node's own peak resident size"
    : "Node's peak resident size alone: without Linux's /proc, git's processes are not counted";

/** In MB. Sampling slows a command, so this is a run of its own. */
export function peakMemory({ run }) {
  const { stderr } = run({ round: 0, extra: [...SAMPLER, "--import", REPORT_MEMORY] });
  const [, node, tree = 0] = /node (\d+)(?:\ntree (\d+))?$/.exec(stderr);
  return Math.max(node, tree) / 1024;
}

/** The rows whose name has one of the texts in `only`. A comma before a space is part of a name. */
export function chosen(rows, only) {
  const texts = only.split(/,(?! )/);
  const unknown = texts.find((text) => !rows.some(({ name }) => name.includes(text)));
  if (unknown !== undefined)
    throw new Error(`no job has "${unknown}" in its name:\n${rows.map(({ name }) => name).join("\n")}`);
  return rows.filter(({ name }) => texts.some((text) => name.includes(text)));
}

export function printTable(rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  for (const row of rows)
    console.log(
      row
        .map((cell, column) => cell.padEnd(widths[column]))
        .join("  ")
        .trimEnd(),
    );
}
