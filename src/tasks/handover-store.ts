import { boardPath } from "../board/folders.ts";
import { byText } from "../core/collections.ts";
import { timestamp } from "../core/time.ts";
import { markBranches } from "../git/lineage.ts";
import type { Repository } from "../git/repository.ts";
import { nameFor } from "../system/digest.ts";
import { entriesOf } from "../system/read.ts";
import { replaceFile } from "../system/write.ts";
import { type Handover, handoverText } from "./handover-file.ts";
import { appendEvent } from "./ledger.ts";
import { statePath, storedPath } from "./spare.ts";
import { type Identity, newId } from "./state.ts";

/** By the millisecond, so that finding the newest reads no other. */
const stampOf = ({ created_at, id }: Handover): string =>
  `${created_at.replace(/\D/g, "")}-${id.slice(-4).replace(/\W/g, "")}`;

export async function storeHandover(
  repo: Repository,
  identity: Identity,
  content: Pick<Handover, "task" | "derived" | "body" | "original">,
  agent?: string,
) {
  const { branch, head } = identity;
  const mark = branch && (await markBranches(repo, new Map([[branch, head ?? undefined]]))).get(branch);
  const handover: Handover = {
    version: 1,
    id: newId("h"),
    created_at: timestamp(),
    ...identity,
    ...(mark && { branch_mark: mark }),
    ...content,
  };
  const path = statePath(repo, "handovers", `${stampOf(handover)}.md`);
  replaceFile(path, handoverText(handover));
  appendEvent(repo, identity, {
    event: "handover",
    task: handover.task ?? null,
    text: `${handover.id}${content.derived ? " (derived)" : ""}`,
    agent,
  });
  return { handover, path };
}

/** This checkout's handovers, newest first. Those of the older layout have other names, and come last. */
export function handoverFiles(repo: Repository): string[] {
  const rank = (name: string) => `${Number(/^\d{17}-/.test(name))}${name}`;
  return entriesOf(storedPath(repo, "handovers"))
    .flatMap(({ name }) => (name.endsWith(".md") ? [name] : []))
    .sort((one, other) => byText(rank(other), rank(one)))
    .map((name) => storedPath(repo, "handovers", name));
}

/** Nothing replaces a written one. A derived one gives way to the next for the same branch. */
export function putOnBoard(repo: Repository, branch: string, handover: Handover): void {
  const ending = handover.derived ? `derived-${nameFor(handover.branch_mark?.born ?? "")}` : stampOf(handover);
  replaceFile(boardPath(repo, "handovers", `${nameFor(branch)}-${ending}.md`), handoverText(handover));
}

/** What was shared under any of these branch names. */
export function sharedHandoverFiles(repo: Repository, branches: readonly string[]): string[] {
  const keys = branches.map((branch) => nameFor(branch));
  return entriesOf(boardPath(repo, "handovers")).flatMap(({ name }) =>
    name.endsWith(".md") && keys.some((key) => name.startsWith(key)) ? boardPath(repo, "handovers", name) : [],
  );
}
