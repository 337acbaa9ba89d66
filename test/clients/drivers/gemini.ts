import { installed, KEY } from "./installed.ts";

const SETTINGS = {
  general: { enableAutoUpdate: false },
  privacy: { usageStatisticsEnabled: false },
  security: { auth: { selectedType: "gemini-api-key" } },
  telemetry: { enabled: false },
};

export const gemini = {
  name: "gemini",
  server: "mcp_majordomus_majordomus_",
  create: (file_path, content) => ({ name: "write_file", input: { file_path, content } }),
  edit: (file_path, old_string, new_string) => ({
    name: "replace",
    input: { file_path, old_string, new_string, instruction: "Change the setting" },
  }),
  shell: (command) => ({ name: "run_shell_command", input: { command } }),
  mcp: (tool, input) => ({ name: gemini.server + tool, input }),

  prepare({ url, prompt, home }) {
    home.write({ ".gemini/settings.json": JSON.stringify(SETTINGS) });
    return {
      program: installed(".bin/gemini"),
      // Headless, it has a shell tool only in this mode.
      args: ["-p", prompt, "-m", "gemini-2.5-pro", "--approval-mode", "yolo"],
      env: {
        GEMINI_API_KEY: KEY,
        GEMINI_CLI_NO_RELAUNCH: "true",
        // Not --skip-trust, which runs without the project's hooks and servers.
        GEMINI_CLI_TRUST_WORKSPACE: "true",
        GOOGLE_GEMINI_BASE_URL: url,
      },
    };
  },
};
