// Which of two new files at one path came first? Git cannot say until both are committed, and then only who committed
// sooner. So an agent's hook notes the paths that its checkout has added while nobody else had them.

import { ifPossible } from "../core/problem.ts";
import { ownPath } from "../git/whereabouts.ts";
import { readText } from "../system/read.ts";
import { replaceFile } from "../system/write.ts";

/** Undefined where the checkout's folder is gone. */
type Where = { gitDir?: string | undefined; branch?: string | undefined } | undefined;

/** It is forgotten along with what the agents have heard. */
const fileIn = (gitDir: string): string => ownPath(gitDir, "agents", "firsts");

/** The paths that a checkout had before anyone else, on the branch that it is on now. */
export function firstsIn({ gitDir, branch = "" }: Where = {}): Set<string> {
  const [notedOn, ...paths] = (gitDir && ifPossible(() => readText(fileIn(gitDir)))?.split("\0")) || [];
  return new Set(notedOn === branch ? paths : []);
}

/** Of the paths that a checkout adds, it is first at those that it was first at, and those that are not `shared`. */
export function noteFirsts(checkout: Where, added: readonly string[], shared: ReadonlySet<string>): void {
  const { gitDir, branch = "" } = checkout ?? {};
  const before = firstsIn(checkout);
  const now = added.filter((path) => before.has(path) || !shared.has(path));
  if (!gitDir || (now.length === before.size && now.every((path) => before.has(path)))) return;
  ifPossible(() => replaceFile(fileIn(gitDir), [branch, ...now].join("\0"), { fsync: false }));
}
