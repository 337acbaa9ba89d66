import type { Command } from "../command.ts";

const DRY_RUN = { "--dry-run": "say what would change, and change nothing" };

export const init: Command = {
  usage: "init",
  summary: "adopt this repository: write the layer, generate, and wire the guards",
  options: {
    "--tools <names>...": "the agents and editors to serve; by default those that it finds",
    "--no-wire": "leave hooks and MCP entries alone",
    ...DRY_RUN,
  },
  examples: ["init", "init --tools claude,codex --dry-run"],
  runInRepository: async (repo, call) =>
    (await import("../../setup/init.ts")).init(repo, {
      tools: call.list("tools"),
      wire: !call.flag("no-wire"),
      dryRun: call.flag("dry-run"),
    }),
};

export const wire: Command = {
  usage: "wire",
  summary: "give every guard a caller: git hooks, agent hooks and MCP entries",
  options: {
    "--ci <forge>": "also write the CI job, for github or gitlab",
    "--from <source>": "the git URL or tarball from which that job installs majordomus",
    ...DRY_RUN,
  },
  examples: ["wire", "wire --dry-run", "wire --ci github --from vendor/majordomus.tgz"],
  run: async (project, call) =>
    (await import("../../setup/init.ts")).wireUp(project, {
      ci: call.text("ci"),
      from: call.text("from"),
      dryRun: call.flag("dry-run"),
    }),
};

export const unwire: Command = {
  usage: "unwire",
  summary: "take back what wire added",
  options: DRY_RUN,
  examples: ["unwire", "unwire --dry-run"],
  runInRepository: async (repo, call) =>
    (await import("../../wiring/wire.ts")).unwire({ repo }, { dryRun: call.flag("dry-run") }),
};

export const migrate: Command = {
  usage: "migrate",
  summary: "move the older .majordomus/ layout into .ai/, after a backup",
  options: DRY_RUN,
  examples: ["migrate --dry-run", "migrate"],
  runInRepository: async (repo, call) =>
    (await import("../../setup/migrate.ts")).migrate(repo, { dryRun: call.flag("dry-run") }),
};
