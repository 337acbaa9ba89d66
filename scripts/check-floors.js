// Holds the source against the architecture: node scripts/check-floors.js [FOLDER]
import { readdirSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";
import { fileURLToPath } from "node:url";

/** Top to bottom. A folder imports only from itself and from floors below its own. */
const FLOORS = [
  ["bin.ts"],
  ["cli"],
  ["mcp", "hooks", "web"],
  ["telling"],
  ["guards", "setup", "status"],
  ["tasks"],
  ["paths", "numbers", "similar"],
  ["holders", "generate", "wiring"],
  ["board"],
  ["project"],
  ["git", "forge", "layer"],
  ["system", "clients"],
  ["core"],
];

const IMPORT = /\b(?:from|import|require)\s*\(?\s*["'](\.\.?\/[^"']+)["']/g;
const LOADS_LATE = /\bimport\s*\(/;
const STARTS_GIT = /\b(?:run|spawn|exec|execFile)(?:Sync)?\(\s*["'`]git(?:\.exe)?["'`\s]/;
const BORROWS_GIT_RUNNER =
  /(?:\{[^{}]*\b(?:answerOf|git|gitBytes|tryGit)\b[^{}]*\}|\*)[^;]*["'][./]*\/git\/run\.ts["']/;

const folderOf = (file) => file.split("/")[0];
const floorOf = (file) => FLOORS.findIndex((folders) => folders.includes(folderOf(file)));

/** Each source file's text, and the source files that it imports. */
function readSources(root) {
  const files = readdirSync(root, { recursive: true })
    .map((file) => file.replaceAll(sep, "/"))
    .filter((file) => /\.[cm]?[jt]sx?$/.test(file))
    .sort();
  const read = (file) => {
    const text = readFileSync(join(root, file), "utf8");
    const targets = [...text.matchAll(IMPORT)].map(([, target]) => posix.join(posix.dirname(file), target));
    // The compiler also accepts an import with no extension, or with .js for .ts.
    const stem = (path) => path.replace(/(\/index)?\.[cm]?[jt]sx?$/, "");
    return { text, imports: files.filter((other) => targets.some((target) => stem(target) === stem(other))) };
  };
  return new Map(files.map((file) => [file, read(file)]));
}

function* faultsOf(file, { text, imports }) {
  if (floorOf(file) < 0) yield `${file}: ${folderOf(file)} has no floor; give it one in scripts/check-floors.js`;
  for (const target of imports) {
    if (folderOf(target) === folderOf(file) || floorOf(target) < 0 || floorOf(target) > floorOf(file)) continue;
    const direction = floorOf(target) === floorOf(file) ? "sideways" : "upward";
    yield `${file}: imports ${direction} from ${target}; move what they share to a lower floor`;
  }
  if (!["bin.ts", "cli"].includes(folderOf(file)) && LOADS_LATE.test(text)) {
    yield `${file}: loads code on demand; that is for the doors and the build`;
  }
  if (folderOf(file) !== "git" && (STARTS_GIT.test(text) || BORROWS_GIT_RUNNER.test(text))) {
    yield `${file}: runs git; ask the question through a function in git/`;
  }
}

const sources = readSources(process.argv[2] ?? fileURLToPath(new URL("../src", import.meta.url)));
const faults = [...sources].flatMap(([file, source]) => [...faultsOf(file, source)]);
if (faults.length > 0) {
  console.error(faults.join("\n"));
  process.exitCode = 1;
} else console.log(`Every import in ${sources.size} files goes downward.`);
