import { join } from "node:path";
import { after, cold, command, medians, peakMemory } from "./measure.js";
import { adopt, branchMoverIn, featureIn, fleetIn, hookOn, ledgerIn, startIn } from "./scenes.js";
import { generatedIn } from "./workspace.js";

const USUAL = { branches: 1200, paths: 200, checkouts: 30, decisions: 200, ledger: 10_000 };

export const MOST_MEMORY = 300;

const plain = (lines, options) => lines.map((name) => ({ name, jobIn: (feature) => command(feature, name, options) }));
const free = (tree) => `${tree.folderAt(0)}/free.ts`;

export const GROWING = [
  ...plain(["collision-check --added"]),
  { name: "collision-check --new", jobIn: (feature, tree) => command(feature, `collision-check --new ${free(tree)}`) },
  ...plain(["collision-check --all"], { exits: [11] }),
  { name: "hook, a new file", jobIn: (feature, tree) => hookOn(feature, "Write", free(tree)) },
  ...plain(["adr next --offline", "adr check", "adr list", "doctor", "status", "context"]),
  ...plain(["similar --offline", "similar --offline retry the area", "similar --all --offline"]),
  ...plain(["history", "history --json"]).map((row) => ({ ...row, readsOnlyTheLedger: true })),
  ...plain(["check", "watch"], { exits: [0, 10, 11] }),
  // Last, since it replaces the task.
  { name: "start", jobIn: startIn },
];

function sceneAt(folder, scale, rows) {
  const size = Object.fromEntries(Object.entries(USUAL).map(([key, value]) => [key, value * scale]));
  // Every checkout has as many files at both sizes, or the work of reading them all would grow by more than the scale.
  const repo = generatedIn(join(folder, `x${scale}`), {
    files: 2300 - size.decisions,
    commits: 3000,
    branches: size.branches,
  });
  const tree = adopt(repo, size.decisions);
  const { feature } = featureIn(repo, tree, size.paths);
  feature.majordomus("adr", "new", "One more", "--offline");
  if (!rows.every((row) => row.readsOnlyTheLedger)) fleetIn(repo, tree, size.checkouts - 2);
  ledgerIn(feature, size.ledger);
  const move = branchMoverIn(repo);
  return {
    warm: ({ jobIn }) => after(move, jobIn(feature, tree)),
    cold: ({ jobIn }) => cold(repo, jobIn(feature, tree)),
  };
}

/** Each job at the usual size and at ten times that, in branches, paths, checkouts, decisions and ledger lines at once. */
export function measureGrowth(folder, rows, runs) {
  const scenes = [1, 10].map((scale) => sceneAt(folder, scale, rows));
  const measure = (row, state) => {
    const [usual, tenfold] = scenes.map((scene) => scene[state](row));
    const [small, large] = medians([usual, tenfold], runs);
    const memory = peakMemory(tenfold);
    return { small, large, memory, holds: large <= 10 * small && memory < MOST_MEMORY };
  };
  return rows.map((row) => ({ name: row.name, warm: measure(row, "warm"), cold: measure(row, "cold") }));
}
