// npm run bench -- [--repo PATH] [--growth | --page] [--runs N] [--only TEXT,TEXT] [--strict]
import { execFileSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { BUDGETS, measureBudgets } from "./bench/budgets.js";
import { GROWING, MOST_MEMORY, measureGrowth } from "./bench/growth.js";
import { chosen, MEMORY_MEASURED, printTable } from "./bench/measure.js";
import { measurePage, SLOWEST_CHANGE } from "./bench/page.js";
import { copiedIn, generatedIn } from "./bench/workspace.js";

const { values } = parseArgs({
  options: {
    repo: { type: "string" },
    growth: { type: "boolean" },
    page: { type: "boolean" },
    strict: { type: "boolean" },
    runs: { type: "string" },
    only: { type: "string", default: "" },
  },
});
const runs = Number(values.runs ?? (values.growth ? 3 : 11));
const jobs = chosen(values.growth ? GROWING : BUDGETS, values.only);
const ms = (time) => `${Math.round(time)} ms`;
const overIn = (row) => ["warm", "cold"].filter((state) => row[state]?.holds === false);
const verdict = (row) => (overIn(row).length > 0 ? `OVER ${overIn(row).join(", ")}` : "");

function growth(folder) {
  const rows = measureGrowth(folder, jobs, runs);
  const cells = ({ small, large, memory }) => [
    ms(small),
    ms(large),
    `${(large / small).toFixed(1)} ×`,
    `${Math.round(memory)} MB`,
  ];
  printTable([
    ["job", ...["warm", "cold"].flatMap((state) => [state, "ten times", "growth", "memory"]), ""],
    ...rows.map((row) => [row.name, ...cells(row.warm), ...cells(row.cold), verdict(row)]),
  ]);
  console.log(`\nThe budgets are 10 × and ${MOST_MEMORY} MB. Memory, at ten times the size, is ${MEMORY_MEASURED}.`);
  return rows;
}

function repositoryIn(folder) {
  // npm runs a script in the package's folder, and says in INIT_CWD where it was typed.
  const source = values.repo && resolve(process.env.INIT_CWD ?? ".", values.repo);
  const repo = source ? copiedIn(folder, source) : generatedIn(folder, { files: 3000, commits: 6000, branches: 1200 });
  const count = (...args) => repo.git(args).split("\n").length;
  console.log(
    `${count("for-each-ref", "refs/remotes")} branches, ${count("rev-list", "--all")} commits, ${count("ls-files")} files\n`,
  );
  return repo;
}

async function page(folder) {
  const { rows, idle } = await measurePage(repositoryIn(folder), runs);
  const judged = rows.map((row) => ({ ...row, warm: { holds: row.slowest <= SLOWEST_CHANGE } }));
  printTable([
    ["change", "median", "slowest", ""],
    ...judged.map((row) => [row.name, ms(row.median), ms(row.slowest), verdict(row)]),
  ]);
  console.log(`\nThe budget is ${ms(SLOWEST_CHANGE)}, from the end of a change to the update that shows it.`);
  if (idle)
    console.log(`With no change for ${idle.over / 1000} s, it took ${(idle.share * 100).toFixed(1)}% of one core.`);
  return judged;
}

function budgets(folder) {
  const { rows, rawLog } = measureBudgets(repositoryIn(folder), jobs, runs);
  printTable([
    ["job", "warm", "cold", "allowed", "ratio", "budget", "of", ""],
    ...rows.map((row) => [
      row.name,
      ms(row.warm.time),
      row.cold ? ms(row.cold.time) : "",
      Number.isFinite(row.allowed) ? ms(row.allowed) : "",
      row.ratio ? `${row.ratio.toFixed(2)} ×` : "",
      Number.isFinite(row.limit) ? `${row.limit} ×` : "",
      row.yardstick,
      verdict(row),
    ]),
  ]);
  console.log("\nWarm is the next run after one branch has moved, and the allowance and the ratio are for that.");
  console.log(`Cold has no cache, and may take one git log --all --raw (${ms(rawLog)}) more than the budget.`);
  console.log("The budgets are set for the history of gemini-cli; docs/performance.md has its figures.");
  return rows;
}

const folder = realpathSync(mkdtempSync(join(tmpdir(), "majordomus-bench-")));
try {
  const git = execFileSync("git", ["--version"], { encoding: "utf8" }).trim();
  console.log(`Node ${process.version}, ${git}, ${cpus().length} × ${cpus()[0]?.model}; medians of ${runs} runs`);
  const rows = await (values.growth ? growth : values.page ? page : budgets)(folder);
  if (values.strict && rows.some(verdict)) process.exitCode = 1;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
