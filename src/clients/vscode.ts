import { warn } from "../core/report.ts";
import { type Client, isSkillId, limited, SHARED_SKILLS, skillsIn, supported } from "./client.ts";
import { type Dialect, fileAt, listIn, textIn, USUAL_EVENTS, USUAL_REPLIES } from "./dialect.ts";
import { writesInPatch } from "./patch.ts";

const file = fileAt("filePath");
const SHELL = "run_in_terminal";

const tools: Dialect["tools"] = {
  create_file: file,
  insert_edit_into_file: file,
  replace_string_in_file: file,
  edit_notebook_file: file,
  multi_replace_string_in_file: (input) => listIn(input, "replacements").flatMap(file),
  apply_patch: (input) => writesInPatch(textIn(input, "input") ?? ""),
};

const taskFor = (recipe: string) => ({
  label: `just ${recipe}`,
  type: "process",
  command: "just",
  args: [recipe],
  problemMatcher: [],
});

export const vscode: Client = {
  title: "VS Code",
  signs: [".vscode", ".github/copilot-instructions.md", ".github/hooks"],
  hooks: {
    events: { ...USUAL_EVENTS, delegate: "SubagentStart" },
    tools,
    shells: [SHELL],
    hearsNotes: "before",
    ...USUAL_REPLIES,
    borrows: {
      from: ["claude"],
      isOwn: (payload) => [...Object.keys(tools), SHELL].includes(textIn(payload, "tool_name") ?? ""),
    },
    file: ".github/hooks/majordomus.json",
    isGrouped: false,
    handler: { type: "command" },
    unwired: ["end"],
  },
  mcp: { file: ".vscode/mcp.json", key: "servers", entry: (call) => ({ type: "stdio", ...call() }) },
  reads: {
    checkedAgainst: "its documentation of May to July 2026",
    skills: SHARED_SKILLS,
    taskList: { path: ".vscode/tasks.json", of: (recipes) => ({ version: "2.0.0", tasks: recipes.map(taskFor) }) },
    capabilities: {
      instructions: limited(
        "unknown",
        "the pages that were checked do not cover AGENTS.md",
        "attach AGENTS.md to the chat if it is not among the references",
      ),
      skills: supported("its skills page names .agents/skills"),
      tasks: supported("its schema for .vscode/tasks.json"),
      mcp: limited(
        "requires_user_action",
        "its MCP page: a server in .vscode/mcp.json starts once it is trusted",
        "run majordomus wire, then confirm that you trust the server",
      ),
      hooks: supported("its hooks page, which calls them a preview; majordomus wire adds them"),
    },
    inspect(files) {
      const remedy = "give the folder and its name key the same lower-case, hyphenated name";
      return [SHARED_SKILLS, ".claude/skills", ".github/skills"]
        .flatMap((folder) => skillsIn(files, folder))
        .filter(({ id, fields }) => !isSkillId(id) || fields.name !== id)
        .map(({ path }) => warn("editors", path, "VS Code silently passes over a skill without a valid name", remedy));
    },
  },
};
