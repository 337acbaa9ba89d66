import { unique } from "../core/collections.ts";
import { tidyPath } from "../core/paths.ts";
import { type Finding, warn } from "../core/report.ts";
import { type Client, type ClientFiles, limited, SHARED_SKILLS, SKILL_FILE, supported } from "./client.ts";
import { listIn, valueIn } from "./dialect.ts";

const RULES = ".agents/rules";
const WORKFLOWS = ".agents/workflows";
const SKILL_INDEX = ".agents/skills.json";
const TRIGGERS = ["always_on", "glob", "model_decision", "manual"];
const LONGEST_RULE = 12_000;

/** It is closed source, and its own documentation was not consulted. */
export const antigravity: Client = {
  title: "Antigravity",
  signs: [".agent", RULES, SKILL_INDEX],
  reads: {
    checkedAgainst: "third-party reports on 2.22.0",
    skills: SHARED_SKILLS,
    capabilities: {
      instructions: supported("reported to read AGENTS.md"),
      skills: supported("reported to read .agents/skills with no further set-up"),
      tasks: limited("unknown", "no source names a task list that it reads", "run just RECIPE in its terminal"),
      mcp: limited(
        "unknown",
        "that it reads .agents/mcp_config.json is unconfirmed, so none is written",
        "add majordomus mcp in its own MCP settings",
      ),
      hooks: limited(
        "unsupported",
        "its hooks are reported to have a schema of their own, where an empty reply denies a call",
        "rely on the git hooks of majordomus wire",
      ),
      workflows: limited("deprecated", "reported to have ended on 2026-10-19", "write a skill in .ai/repo/skills"),
    },
    inspect(files) {
      const findings = [...inspectRules(files), ...inspectSkillIndex(files)];
      if (files.namesIn(WORKFLOWS).length > 0) {
        findings.push(warn("editors", WORKFLOWS, "Antigravity no longer runs workflows", "turn each into a skill"));
      }
      return findings;
    },
  },
};

function inspectRules(files: ClientFiles): Finding[] {
  const paths = files.namesIn(RULES).flatMap((name) => (name.endsWith(".md") ? `${RULES}/${name}` : []));
  return paths.flatMap((path) => {
    const text = files.textOf(path);
    if (text === undefined) return [];
    if (!TRIGGERS.includes(files.fieldsOf(path)?.trigger ?? "")) {
      const remedy = `set trigger in its front matter to one of: ${TRIGGERS.join(", ")}`;
      return warn("editors", path, "Antigravity drops this rule: it has no valid trigger", remedy);
    }
    const message = `is longer than the ${LONGEST_RULE} characters that Antigravity allows a rule`;
    return text.length > LONGEST_RULE ? warn("editors", path, message, "split it") : [];
  });
}

function inspectSkillIndex(files: ClientFiles): Finding[] {
  const paths = listIn(files.jsonOf(SKILL_INDEX), "entries")
    .map((entry) => tidyPath(String(valueIn(entry, "path") ?? "..")))
    .filter((folder) => !folder.split("/").includes(".."))
    .flatMap((folder) => ["", ...files.namesIn(folder)].map((id) => tidyPath(`${folder}/${id}/${SKILL_FILE}`)));
  const remedy = "give it a name, or take its folder out of the list: generated skills need no entry";
  return unique(paths)
    .filter((path) => files.textOf(path) !== undefined && !files.fieldsOf(path)?.name)
    .map((path) => warn("editors", SKILL_INDEX, `makes Antigravity load ${path}, which has no name`, remedy));
}
