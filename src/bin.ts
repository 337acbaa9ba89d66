#!/usr/bin/env node
import { withoutGlobalFlags } from "./cli/global-flags.ts";
import { lineOf } from "./core/lines.ts";
import { Exit, fail, report, toDocument } from "./core/report.ts";
import { isOlder } from "./core/version.ts";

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
  void import("./hooks/main.ts").then((door) => door.main(client, directory));
else if (command === "mcp" && rest.length === 1 && args.at(-1) !== "--repo")
  void import("./mcp/main.ts").then((door) => door.main(directory));
else void import("./cli/main.ts").then((door) => door.main(args, directory));
