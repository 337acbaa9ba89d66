// node peak-memory.js SCRIPT ARGS…: runs the script, and ends stderr with the most that it and its children held at once.
import { spawn } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

/** A process may end between being listed and being read. */
function textOf(path) {
  try {
    return readFileSync(path, "latin1");
  } catch {
    return "";
  }
}

function treeOf(root) {
  const parents = readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map((id) => [id, /.*\) \S (\d+)/s.exec(textOf(`/proc/${id}/stat`))?.[1]]);
  const below = (id) => [id, ...parents.flatMap(([child, parent]) => (parent === id ? below(child) : []))];
  return below(String(root));
}

// Resident sizes would count a pack once for each git that maps it, and all of Node again between fork and exec.
const kilobytesOf = (id) => Number(/^Pss: +(\d+)/m.exec(textOf(`/proc/${id}/smaps_rollup`))?.[1] ?? 0);

const child = spawn(process.execPath, process.argv.slice(2), { stdio: "inherit" });
let peak = 0;
const sampling = setInterval(() => {
  peak = Math.max(
    peak,
    treeOf(child.pid).reduce((sum, id) => sum + kilobytesOf(id), 0),
  );
}, 5);
child.on("exit", (code) => {
  clearInterval(sampling);
  process.stderr.write(`\ntree ${peak}`);
  process.exitCode = code ?? 1;
});
