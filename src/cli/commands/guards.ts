import type { Command } from "../command.ts";
import { BASE_OPTION, cloneChoice, VIEW_OPTIONS } from "./options.ts";

export const gate: Command = {
  usage: "gate [names...]",
  summary: "run the CI gates: collision-check, adr-collision and generated",
  options: VIEW_OPTIONS,
  examples: ["gate", "gate collision-check adr-collision"],
  runInRepository: async (repo, call) =>
    (await import("../../guards/gate.ts")).gate(repo, {
      names: call.args,
      head: call.text("head"),
      ...cloneChoice(call),
    }),
};

export const doctor: Command = {
  usage: "doctor",
  summary: "check the policy, local state, numbers, generated files and wiring; the pre-commit hook",
  options: {
    "--staged": "judge the index, and fail only on what this commit introduces",
    "--strict": "fail on warnings too",
    ...BASE_OPTION,
  },
  examples: ["doctor", "doctor --staged", "doctor --strict"],
  runInRepository: async (repo, call) =>
    (await import("../../guards/doctor.ts")).doctor(repo, {
      staged: call.flag("staged"),
      strict: call.flag("strict"),
      base: call.text("base"),
    }),
};
