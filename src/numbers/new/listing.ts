// Lists a new decision in its folder's index, where there is one.

import { join } from "node:path";
import { unique, uniqueBy } from "../../core/collections.ts";
import { childOf, parentOf } from "../../core/paths.ts";
import { tolerating } from "../../core/problem.ts";
import { type Finding, warn } from "../../core/report.ts";
import { absolutePath, type Repository } from "../../git/repository.ts";
import { exclusively } from "../../system/lock.ts";
import { entriesOf, entryAt, readText } from "../../system/read.ts";
import { readEditable } from "../../system/transaction.ts";
import { isReadOnly, replaceFile } from "../../system/write.ts";
import { isIndexOf, rowConflicts } from "../indexes.ts";
import type { Survey } from "../survey.ts";
import { type Entry, withRow } from "./index-row.ts";

/** The decision is written by now, so an index that cannot be edited only warns. */
export async function addToIndex(
  result: Survey,
  entry: Entry,
  superseded: string | undefined,
): Promise<{ index?: string; findings: Finding[] }> {
  const { clone, sequence } = result;
  const { repo } = clone;
  const documents = sequence.here.filter(({ isAttachment, value }) => !isAttachment && value !== 9999);
  const old = documents.find(({ path }) => path === superseded);
  const edited = (text: string | undefined) => (text === undefined ? undefined : withRow(text, documents, entry, old));
  const index = unique([sequence.dir, parentOf(sequence.dir)])
    .flatMap((dir) => entriesOf(absolutePath(repo, dir)).map(({ name }) => childOf(dir, name)))
    .filter((path) => isIndexOf(sequence.dir, path))
    .sort((one, other) => parentOf(other).length - parentOf(one).length || one.length - other.length)
    .find((path) => {
      const text = tolerating(
        () => readText(absolutePath(repo, path)),
        () => undefined,
      );
      // Above the folder, a number alone may be anything's.
      return (parentOf(path) === sequence.dir || text?.includes(documents.at(-1)?.stem ?? "\0")) && edited(text);
    });
  if (!index) return { findings: [] };

  const file = absolutePath(repo, index);
  const edit = () => {
    const text = entryAt(file)?.isFile() ? edited(readEditable(file)) : undefined;
    if (text !== undefined) replaceFile(file, text);
    return text === undefined ? "is a link or not UTF-8" : undefined;
  };
  const obstacle = await tolerating(
    () => alone(repo, edit),
    () => "could not be written",
  );
  if (obstacle)
    return { findings: [warn("adr", index, `${obstacle}, so it has no row for ${entry.number}`, "add one by hand")] };

  const newest = documents.at(-1)?.value ?? 0;
  const ahead = result.claims.filter(({ value, path, isWithdrawn }) => value > newest && path && !isWithdrawn);
  const rivals = uniqueBy(ahead, ({ number }) => number).map(({ name, holder }) => `${name?.written} in ${holder}`);
  return { index, findings: await rowConflicts(repo, index, rivals) };
}

/** Agents that share a checkout must not lose each other's rows. A sandbox may allow no lock. */
async function alone<Result>({ gitDir }: Repository, edit: () => Result): Promise<Result> {
  let hasBegun = false;
  const begin = () => {
    hasBegun = true;
    return edit();
  };
  return exclusively(join(gitDir, "majordomus-index-lock"), begin).catch((error) => {
    if (hasBegun || !isReadOnly(error)) throw error;
    return edit();
  });
}
