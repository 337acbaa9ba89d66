import type { Command } from "../command.ts";
import { BASE_OPTION } from "./options.ts";

export const status: Command = {
  usage: "status",
  summary: "show every checkout, and where they collide or would conflict",
  options: BASE_OPTION,
  examples: ["status", "status --verbose"],
  runInRepository: async (repo, call) => {
    const { statusOf } = await import("../../status/status.ts");
    const report = await statusOf(repo, { base: call.text("base"), verbose: call.flag("verbose") });
    // The screen has said it all, within 80 columns.
    return call.flag("json") ? report : { ...report, findings: [] };
  },
};

export const ui: Command = {
  usage: "ui",
  summary: "serve the same as a live, read-only page on this machine",
  options: { "--port <number>": "the port to listen on; by default, any free one", ...BASE_OPTION },
  examples: ["ui", "ui --port 4400"],
  runInRepository: async (repo, call) =>
    (await import("../../web/serve.ts")).serve(repo, { port: call.text("port"), base: call.text("base") }),
};
