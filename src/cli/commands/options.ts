import type { CloneChoice } from "../../holders/clone.ts";
import type { Call } from "../command.ts";

export const BASE_OPTION = { "--base <ref>": "the branch that work merges into" };

export const VIEW_OPTIONS = {
  ...BASE_OPTION,
  "--head <ref>": "judge this committed work in place of the checkout",
  "--fetch": "fetch and prune every remote first",
};

export const cloneChoice = (call: Call): CloneChoice => ({ base: call.text("base"), fetch: call.flag("fetch") });
