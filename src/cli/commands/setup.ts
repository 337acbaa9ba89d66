import { AGENT_NAMES } from "../../clients/clients.ts";
import { misuse } from "../../core/problem.ts";
import { editorsStatus } from "../../generate/editors-status.ts";
import { generate } from "../../generate/generate.ts";
import { init, wireUp } from "../../setup/init.ts";
import { migrate } from "../../setup/migrate.ts";
import { removeTool } from "../../setup/removal/remove.ts";
import { unwire } from "../../wiring/unwire.ts";
import type { Command } from "../command.ts";

const DRY_RUN = { "--dry-run": "say what would change, and change nothing" };

const initCommand: Command = {
  usage: "init",
  summary: "adopt this repository: its policy, hooks and editor files",
  options: {
    "--tools <names>...": "the agents and editors to serve; by default those that it finds",
    "--no-wire": "leave hooks and MCP entries alone",
    ...DRY_RUN,
  },
  examples: ["init", "init --tools claude,codex --dry-run"],
  runInRepository: (repo, call) =>
    init(repo, {
      tools: call.list("tools"),
      wire: !call.flag("no-wire"),
      dryRun: call.flag("dry-run"),
    }),
};

const wireCommand: Command = {
  usage: "wire",
  summary: "install the git hooks, agent hooks and MCP entries",
  options: {
    "--ci <forge>": "also write the CI job, for github or gitlab",
    "--from <source>": "the git URL or tarball from which that job installs majordomus",
    ...DRY_RUN,
  },
  examples: ["wire", "wire --dry-run", "wire --ci github --from vendor/majordomus.tgz"],
  run: (project, call) =>
    wireUp(project, {
      ci: call.text("ci"),
      from: call.text("from"),
      dryRun: call.flag("dry-run"),
    }),
};

const unwireCommand: Command = {
  usage: "unwire",
  summary: "take those back; with --all, remove majordomus from here",
  options: {
    "--all": "also remove generated files, the cache and the board, and list what is left",
    "--offline": "with --all, do not ask the board's remote for its refs",
    ...DRY_RUN,
  },
  examples: ["unwire", "unwire --all --dry-run"],
  runInRepository(repo, call) {
    const dryRun = call.flag("dry-run");
    return call.flag("all") ? removeTool(repo, { dryRun, offline: call.flag("offline") }) : unwire(repo, { dryRun });
  },
};

const migrateCommand: Command = {
  usage: "migrate",
  summary: "move the older .majordomus/ into .ai/, after a backup",
  options: DRY_RUN,
  examples: ["migrate --dry-run", "migrate"],
  runInRepository: (repo, call) => migrate(repo, { dryRun: call.flag("dry-run") }),
};

/** These two have doors of their own, which bin.ts opens. They stand here for help, completions and usage errors. */
const servedElsewhere = async () => undefined;

const agentCommands: Command[] = [
  {
    usage: `hook <${AGENT_NAMES.join("|")}>`,
    summary: "answer an agent's event: guard its writes, tell it of others",
    examples: ["hook claude < event.json"],
    runAnywhere: servedElsewhere,
  },
  {
    usage: "mcp",
    summary: "serve the board, the checks and the tasks as MCP tools",
    examples: ["mcp", "mcp --repo ../shop"],
    runAnywhere: servedElsewhere,
  },
];

function targetNamed(word: string | undefined) {
  if (word === undefined || word === "providers" || word === "editors") return word;
  throw misuse(word, "is not a target", "majordomus generate providers, or majordomus generate editors");
}

const generateCommands: Command[] = [
  {
    usage: "generate [providers|editors]",
    summary: "write each tool's instructions, skills and tasks",
    options: {
      "--check": "write nothing, and exit 10 if a file is stale",
      "--skip-blocked": "leave out what a hand-written file is in the way of, and write the rest",
    },
    examples: ["generate", "generate --check", "generate editors"],
    run: (project, call) =>
      generate(project, {
        target: targetNamed(call.args[0]),
        check: call.flag("check"),
        skipBlocked: call.flag("skip-blocked"),
      }),
  },
  {
    usage: "editors status",
    topic: "what each editor gets",
    summary: "show what each editor supports, and how each generated file stands",
    examples: ["editors status", "editors status --json"],
    run: (project) => editorsStatus(project),
  },
];

export const setupCommands = [
  initCommand,
  wireCommand,
  unwireCommand,
  migrateCommand,
  ...agentCommands,
  ...generateCommands,
];
