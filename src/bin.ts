#!/usr/bin/env node
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { withoutGlobalFlags } from "./cli/global-flags.ts";
import { Exit, fail, lineOf, report, toDocument } from "./core/report.ts";
import { isOlder } from "./core/text.ts";

const args = process.argv.slice(2);

// A hook runs on every edit, and must not exit as a usage error does, so the doors are told apart without a parser.
const rest = withoutGlobalFlags(args);
const [command, client] = rest.filter((arg) => !arg.startsWith("-"));
const wantsHelp = rest.includes("--help") || rest.includes("-h");
const directory =
  args.flatMap((arg, index) => (args[index - 1] === "--repo" ? arg : (/^--repo=(.*)/.exec(arg)?.[1] ?? []))).at(-1) ??
  ".";

const OLDEST_NODE = "20.19";

if (isOlder(process.versions.node, OLDEST_NODE)) {
  const finding = fail("node", `Node ${process.versions.node}`, "is too old", `install Node ${OLDEST_NODE} or later`);
  const refusal = report([finding], {}, Exit.unmeasured);
  if (args.includes("--json") && command !== "hook") console.log(JSON.stringify(toDocument(refusal), null, 2));
  else console.error(lineOf(finding));
  process.exitCode = command === "hook" ? 0 : refusal.exit;
} else if (command === "hook" && !wantsHelp)
  void openDoor<typeof import("./hooks/main.ts")>("hook").main(client, directory);
else if (command === "mcp" && rest.length === 1 && args.at(-1) !== "--repo")
  openDoor<typeof import("./mcp/main.ts")>("mcp").main(directory);
else void openDoor<typeof import("./cli/main.ts")>("cli").main(args);

/** Each door is one file, and the build leaves V8's compiled form of it beside it, so that a start parses little. */
function openDoor<Door>(name: string): Door {
  const file = join(import.meta.dirname, `${name}.cjs`);
  const compiled = join(import.meta.dirname, `${name}.${process.versions.v8}.cache`);
  if (!existsSync(compiled)) {
    // Built by another Node. From 22.1, Node can keep a compiled form itself.
    require("node:module").enableCompileCache?.();
    return require(file);
  }
  const source = `(function(module,require,__dirname){${readFileSync(file, "utf8")}\n})`;
  const door = { exports: {} as Door };
  const script = new Script(source, { filename: file, cachedData: readFileSync(compiled) });
  script.runInThisContext()(door, require, import.meta.dirname);
  return door.exports;
}
