import { doctor } from "../../guards/doctor.ts";
import { gate } from "../../guards/gate.ts";
import { GATES } from "../../layer/gates.ts";
import { statusOf } from "../../status/status.ts";
import { BASE_OPTION, type Command, cloneChoice, VIEW_OPTIONS } from "../command.ts";

const statusCommand: Command = {
  usage: "status",
  summary: "show every checkout, and what needs you (the default)",
  options: BASE_OPTION,
  examples: ["status", "status --verbose"],
  runInRepository: (repo, call) => statusOf(repo, { base: call.text("base"), verbose: call.flag("verbose") }),
};

const uiCommand: Command = {
  usage: "ui",
  summary: "show the same as a live page",
  options: { "--port <number>": "the port to listen on; by default, any free one", ...BASE_OPTION },
  examples: ["ui", "ui --port 4400"],
  runInRepository: async (repo, call) =>
    (await import("../../web/serve.ts")).serve(repo, { port: call.text("port"), base: call.text("base") }),
};

const gateCommand: Command = {
  usage: "gate [names...]",
  summary: "check a pull request: paths, numbers, files, the same work",
  options: VIEW_OPTIONS,
  examples: ["gate", `gate ${GATES.join(" ")}`],
  runInRepository: (repo, call) =>
    gate(repo, {
      names: call.args,
      ...cloneChoice(call),
    }),
};

const doctorCommand: Command = {
  usage: "doctor",
  summary: "check the set-up, numbers and generated files",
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

export const overviewCommands = [statusCommand, uiCommand, doctorCommand, gateCommand];
