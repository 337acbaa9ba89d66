// Checked against reports on Antigravity 2.22.0. It is closed source, and its own documentation was not consulted.
import { parse } from "jsonc-parser";
import { tidyPath } from "../../core/paths.ts";
import { type Finding, warn } from "../../core/report.ts";
import type { Files } from "../files.ts";
import { frontMatterOf } from "../front-matter.ts";
import { SKILL_FILE, SKILL_FOLDERS } from "../locations.ts";
import { type Adapter, limited, supported } from "./adapter.ts";

const RULES = ".agents/rules";
const WORKFLOWS = ".agents/workflows";
const SKILL_INDEX = ".agents/skills.json";
const TRIGGERS = ["always_on", "glob", "model_decision", "manual"];
const LONGEST_RULE = 12_000;

export const antigravity: Adapter = {
  checkedAgainst: "third-party reports on 2.22.0",
  skills: SKILL_FOLDERS.shared,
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
  async inspect(files) {
    const findings = [...(await inspectRules(files)), ...(await inspectSkillIndex(files))];
    if (files.namesIn(WORKFLOWS).length > 0) {
      findings.push(warn("editors", WORKFLOWS, "Antigravity no longer runs workflows", "turn each into a skill"));
    }
    return findings;
  },
};

async function inspectRules(files: Files): Promise<Finding[]> {
  const paths = files.namesIn(RULES).flatMap((name) => (name.endsWith(".md") ? `${RULES}/${name}` : []));
  return [...(await files.read(paths))].flatMap(([path, text]) => {
    if (!TRIGGERS.includes(frontMatterOf(text).fields.get("trigger") ?? "")) {
      const remedy = `set trigger in its front matter to one of: ${TRIGGERS.join(", ")}`;
      return warn("editors", path, "Antigravity drops this rule: it has no valid trigger", remedy);
    }
    const message = `is longer than the ${LONGEST_RULE} characters that Antigravity allows a rule`;
    return text.length > LONGEST_RULE ? warn("editors", path, message, "split it") : [];
  });
}

async function inspectSkillIndex(files: Files): Promise<Finding[]> {
  const index = (await files.read([SKILL_INDEX])).get(SKILL_INDEX);
  if (index === undefined) return [];
  const entries: unknown = parse(index)?.entries ?? [];
  const folders = (Array.isArray(entries) ? entries : []).map((entry) => tidyPath(String(entry?.path ?? "..")));
  const paths = folders
    .filter((folder) => !folder.split("/").includes(".."))
    .flatMap((folder) => ["", ...files.namesIn(folder)].map((id) => tidyPath(`${folder}/${id}/${SKILL_FILE}`)));
  const remedy = "give it a name, or take its folder out of the list: generated skills need no entry";
  return [...(await files.read(paths))]
    .filter(([, text]) => !frontMatterOf(text).fields.has("name"))
    .map(([path]) => warn("editors", SKILL_INDEX, `makes Antigravity load ${path}, which has no name`, remedy));
}
