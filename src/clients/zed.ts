import { type Finding, warn } from "../core/report.ts";
import { AGENTS_MD, type Client, limited, SHARED_SKILLS, skillsIn, supported } from "./client.ts";

/** Zed reads only the first instructions file that it finds, and looks for these before AGENTS.md. */
const READ_FIRST = [
  ".rules",
  ".cursorrules",
  ".windsurfrules",
  ".clinerules",
  ".github/copilot-instructions.md",
  "AGENT.md",
];
const MOST_SKILL_BYTES = 50_000;

export const zed: Client = {
  title: "Zed",
  signs: [".zed", ".rules"],
  reads: {
    checkedAgainst: "its documentation, and reports on 1.23.2",
    skills: SHARED_SKILLS,
    taskList: {
      path: ".zed/tasks.json",
      of: (recipes) => recipes.map((recipe) => ({ label: `just ${recipe}`, command: "just", args: [recipe] })),
    },
    capabilities: {
      instructions: supported("its instructions page lists AGENTS.md, after six other names"),
      skills: limited(
        "requires_user_action",
        "its skills page: .agents/skills is read in trusted worktrees only",
        "trust the worktree when Zed asks",
      ),
      tasks: supported("its tasks page documents .zed/tasks.json"),
      mcp: limited(
        "requires_user_action",
        "how context_servers finds a project's command is not documented, so none is written",
        "add majordomus mcp as a context server in your own settings",
      ),
      hooks: limited(
        "unsupported",
        "the pages that were checked name no agent hooks",
        "rely on the git hooks of majordomus wire",
      ),
    },
    inspect(files) {
      const findings: Finding[] = [];
      const first = READ_FIRST.find((path) => files.textOf(path) !== undefined);
      if (first && files.textOf(first) !== files.textOf(AGENTS_MD)) {
        const message = "hides AGENTS.md from Zed, which reads only the first instructions file that it finds";
        findings.push(warn("editors", first, message, "move its text into .ai/repo/instructions.md, and remove it"));
      }
      const listing = skillsIn(files, SHARED_SKILLS).flatMap(({ fields }) => [fields.name, fields.description]);
      if (Buffer.byteLength(listing.join("")) > MOST_SKILL_BYTES) {
        const message = "Zed leaves skills out once their names and descriptions pass 50 KB";
        findings.push(warn("editors", SHARED_SKILLS, message, "shorten the descriptions"));
      }
      return findings;
    },
  },
};
