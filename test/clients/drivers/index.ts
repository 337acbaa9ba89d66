// A driver knows how one client is started, and what its tools are called.
//   name                       as `init --tools` takes it
//   server                     what a request contains once the MCP server is connected
//   create, edit, shell, mcp   the steps that make the model do so; paths are absolute
//   prepare                    writes the user's settings into `home`, and returns the program to run
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";

export const CLIENTS = [claude, codex, gemini, copilot, opencode];
