import { installed, KEY, PLATFORM } from "./installed.ts";

export const opencode = {
  name: "opencode",
  server: "majordomus_majordomus_",
  create: (filePath, content) => ({ name: "write", input: { filePath, content } }),
  edit: (filePath, oldString, newString) => [
    { name: "read", input: { filePath } },
    { name: "edit", input: { filePath, oldString, newString } },
  ],
  shell: (command) => ({ name: "bash", input: { command, description: "Run a command" } }),
  mcp: (tool, input) => ({ name: opencode.server + tool, input }),

  prepare({ url, prompt, home }) {
    const provider = { anthropic: { options: { baseURL: `${url}/v1`, apiKey: KEY } } };
    home.write({
      ".config/opencode/opencode.json": JSON.stringify({ model: "anthropic/claude-sonnet-4-5", provider }),
    });
    return {
      program: installed(`opencode-${PLATFORM}/bin/opencode`),
      args: ["run", prompt],
      env: {
        OPENCODE_DISABLE_AUTOUPDATE: "1",
        OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
        OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
        OPENCODE_DISABLE_MODELS_FETCH: "1",
        // It installs a package beside a project's plugins; this makes that give up at once.
        npm_config_offline: "true",
      },
    };
  },
};
