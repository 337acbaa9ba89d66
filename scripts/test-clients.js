// Runs real agent clients against a scripted model, with no network: node scripts/test-clients.js [VITEST ARGUMENT]...
// `-t codex` picks one client, and `notes` one file of scenes.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const folder = join(root, ".tools/clients");
const read = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {});
const run = (program, args) => spawnSync(program, args, { cwd: root, stdio: "inherit" }).status ?? 1;

/** The arguments with which `unshare` runs a command where there is only loopback. */
const isolated = (...command) => [
  ...(process.getuid?.() === 0 ? [] : ["--map-root-user"]),
  "--net",
  ...["sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...command],
];

function install() {
  const dependencies = read(join(root, "test/clients/releases.json"));
  const isInstalled = ([name, version]) => read(join(folder, "node_modules", name, "package.json")).version === version;
  if (Object.entries(dependencies).every(isInstalled)) return 0;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, dependencies }));
  // Each client's program is in an optional package for the platform, and works with no install script.
  const flags = ["--ignore-scripts", "--include=optional", "--no-package-lock", "--no-audit", "--no-fund"];
  return run("npm", ["install", "--prefix", folder, ...flags]);
}

function test() {
  const vitest = [join(root, "node_modules/vitest/vitest.mjs"), "run", "--config", "test/clients/vitest.config.js"];
  return run("unshare", isolated(process.execPath, ...vitest, ...process.argv.slice(2)));
}

if (run("unshare", isolated("true")) === 0) process.exitCode = install() || test();
else {
  console.error(
    "The clients run only in a network namespace: that takes Linux, unshare, ip, and the right to make one.",
  );
  process.exitCode = 1;
}
