import { join } from "node:path";
import { INSTALLED, installed, KEY, PLATFORM } from "./installed.ts";

export const copilot = {
  name: "copilot",
  server: "majordomus-majordomus_",
  create: (path, file_text) => ({ name: "create", input: { path, file_text } }),
  edit: (path, old_str, new_str) => ({ name: "edit", input: { path, old_str, new_str } }),
  shell: (command) => ({ name: "bash", input: { command, description: "Run a command" } }),
  mcp: (tool, input) => ({ name: copilot.server + tool, input }),

  prepare: ({ url, prompt }) => ({
    program: installed(`@github/copilot-${PLATFORM}/copilot`),
    args: ["-p", prompt, "--allow-all-tools"],
    env: {
      // This also trusts the folder, without which no hook runs.
      COPILOT_ALLOW_ALL: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_MODEL: "claude-sonnet-4.5",
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_API_KEY: KEY,
      COPILOT_PROVIDER_BASE_URL: url,
      COPILOT_PROVIDER_TYPE: "anthropic",
      // The program unpacks itself here, which is too slow to repeat for each home.
      XDG_CACHE_HOME: join(INSTALLED, "cache"),
    },
  }),
};
