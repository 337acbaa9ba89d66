import { doctor } from "../../guards/doctor.ts";
import { gate } from "../../guards/gate.ts";
import { statusOf } from "../../status/status.ts";
import { BASE_OPTION, type Command, cloneChoice, VIEW_OPTIONS } from "../command.ts";

const statusCommand: Command = {
  usage: "status",
  summary: "show every checkout, and where they collide or would conflict",
  options: BASE_OPTION,
  examples: ["status", "status --verbose"],
  runInRepository: (repo, call) => statusOf(repo, { base: call.text("base"), verbose: call.flag("verbose") }),
};

const uiCommand: Command = {
  usage: "ui",
  summary: "serve the same as a live, read-only page on this machine",
  options: { "--port <number>": "the port to listen on; by default, any free one", ...BASE_OPTION },
  examples: ["ui", "ui --port 4400"],
  runInRepository: async (repo, call) =>
    (await import("../../web/serve.ts")).serve(repo, { port: call.text("port"), base: call.text("base") }),
};

const gateCommand: Command = {
  usage: "gate [names...]",
  summary: "run the CI gates: collision-check, adr-collision and generated",
  options: VIEW_OPTIONS,
  examples: ["gate", "gate collision-check adr-collision"],
  runInRepository: (repo, call) =>
    gate(repo, {
      names: call.args,
      head: call.text("head"),
      ...cloneChoice(call),
    }),
};

const doctorCommand: Command = {
  usage: "doctor",
  summary: "check the policy, local state, numbers, generated files and wiring; the pre-commit hook",
  options: {
    "--staged": "judge the index, and fail only on what this commit introduces",
    "--strict": "fail on warnings too",
    ...BASE_OPTION,
  },
  examples: ["doctor", "doctor --staged", "doctor --strict"],
  runInRepository: (repo, call) =>
    doctor(repo, {
      staged: call.flag("staged"),
      strict: call.flag("strict"),
      base: call.text("base"),
    }),
};

export const overviewCommands = [statusCommand, uiCommand];
export const guardCommands = [doctorCommand, gateCommand];
