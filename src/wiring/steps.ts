// How `wire` and `unwire` tell what they change.

import { basename } from "node:path";
import { AGENTS } from "../clients/clients.ts";
import { type Finding, info, ok } from "../core/report.ts";
import { pathInside, type Repository } from "../git/repository.ts";
import { realPath } from "../system/read.ts";
import { cloneFileOf } from "./agents/edits.ts";
import { CATEGORY, type PlannedChange, shownFile } from "./edit.ts";
import { launcherPath } from "./launcher.ts";
import { MERGE_DRIVER } from "./merge-driver.ts";

export interface WiringData {
  dry_run: boolean;
  /** Each file that was, or would be, written or removed; and the merge driver's name. */
  changed: string[];
}

/** One file or setting that is changed. */
interface Step {
  name: string;
  what: string;
  /** For what stays in this clone, what to call it in a summary. The rest is the project's, to be committed. */
  localName: string | undefined;
}

export function stepsOf(repo: Repository, changes: readonly PlannedChange[], withDriver: boolean): Step[] {
  const localName = (file: string) => {
    if (file === launcherPath(repo)) return "the path to majordomus";
    if (AGENTS.some((agent) => realPath(cloneFileOf(repo, agent) ?? "/") === file)) return shownFile(repo, file);
    return pathInside(repo.commonDir, file) === undefined ? undefined : basename(file);
  };
  const driver = { name: MERGE_DRIVER, what: "the merge driver for generated files", localName: "the merge driver" };
  return [
    ...changes.map(({ file, what }) => ({
      name: shownFile(repo, file),
      what: what.join(", ") || "what wire added",
      localName: localName(file),
    })),
    ...(withDriver ? [driver] : []),
  ];
}

export const preview = (steps: readonly Step[], verb: string): Finding[] =>
  steps.map(({ name, what }) => info(CATEGORY, name, `${verb} ${what}`));

export function summary(steps: readonly Step[], verb: string): Finding[] {
  const line = (subject: string, names: string[]) =>
    names.length > 0 ? [ok(CATEGORY, subject, `${verb} ${names.join(", ")}`)] : [];
  const local = steps.flatMap(({ localName }) => localName ?? []);
  const shared = steps.flatMap(({ name, localName }) => (localName ? [] : [name]));
  return [...line("this clone", local), ...line("files to commit", shared)];
}
