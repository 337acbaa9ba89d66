import { resolve } from "node:path";
import { LIMITS, requireNote } from "../core/limits.ts";
import { misuse, refused, unmeasured } from "../core/problem.ts";
import { ok, type Report, report, warn } from "../core/report.ts";
import { shellWord } from "../core/text.ts";
import type { Repository } from "../git/repository.ts";
import type { Clone } from "../holders/clone.ts";
import { readText } from "../system/read.ts";
import { createFile } from "../system/write.ts";
import { handoverText, readHandoverFile } from "./handover-file.ts";
import { findHandover, NO_HANDOVER } from "./handover-find.ts";
import { storeHandover } from "./handover-store.ts";
import { openState } from "./state.ts";

export async function exportHandover(clone: Clone, typed: string): Promise<Report> {
  const { repo } = clone;
  const { found, damage } = await findHandover(clone);
  if (!found) throw unmeasured("handover", "none", NO_HANDOVER, "write one first: majordomus handover --derive");
  const [path, text] = [resolve(repo.cwd, typed), handoverText(found.handover)];
  if (!createFile(path, text) && readText(path) !== text)
    throw refused("handover", path, "already exists", "name a new file, or remove that one");
  return report(
    [
      ...damage,
      ok("handover", path, `written; on the other machine: majordomus handover --import ${shellWord(typed)}`),
    ],
    { path },
  );
}

export async function importHandover(repo: Repository, typed: string): Promise<Report> {
  const source = readHandoverFile(resolve(repo.cwd, typed));
  if (!source) throw misuse(typed, "is no file", "name a file from majordomus handover --export");
  const identity = await openState(repo);
  const { created_at, head } = source.original ?? source;
  const { handover, path } = await storeHandover(repo, identity, {
    task: null,
    derived: source.derived,
    body: requireNote("handover", source.body, LIMITS.handover),
    original: { created_at, head },
  });
  const strange =
    (source.repository_id ?? identity.repository_id) === identity.repository_id
      ? []
      : [warn("handover", typed, "was written in a repository with another history")];
  const done = ok(
    "handover",
    handover.id,
    `imported for ${identity.branch ?? "this checkout"}; majordomus handover --resolve shows it`,
  );
  return report([...strange, done], { id: handover.id, path });
}
