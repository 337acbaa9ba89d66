// Lists a new decision in its folder's index, where there is one.

import { join } from "node:path";
import { unique } from "../../core/collections.ts";
import { childOf, parentOf } from "../../core/paths.ts";
import { ifPossible, tolerating } from "../../core/problem.ts";
import { type Finding, warn } from "../../core/report.ts";
import { absolutePath, type Repository } from "../../git/repository.ts";
import { exclusively } from "../../system/lock.ts";
import { entriesOf, readText } from "../../system/read.ts";
import { readEditable } from "../../system/transaction.ts";
import { isReadOnly, replaceFile } from "../../system/write.ts";
import { PLACEHOLDER } from "../documents.ts";
import { isIndexOf, rowConflicts } from "../indexes.ts";
import type { Survey } from "../survey.ts";
import type { Entry } from "./index-row.ts";
import { withRow } from "./index-text.ts";

/** The decision is written by now, so an index that cannot be edited only warns. */
export async function addToIndex(
  result: Survey,
  entry: Entry,
  superseded: string | undefined,
): Promise<{ index?: string; findings: Finding[] }> {
  const { clone, sequence } = result;
  const { repo } = clone;
  const documents = sequence.here.filter(({ isAttachment, value }) => !isAttachment && value !== PLACEHOLDER);
  const old = documents.find(({ path }) => path === superseded);
  const edited = (text: string | undefined) => (text === undefined ? undefined : withRow(text, documents, entry, old));
  const pages = unique([sequence.dir, parentOf(sequence.dir)])
    .flatMap((dir) => entriesOf(absolutePath(repo, dir)).map(({ name }) => childOf(dir, name)))
    .filter((path) => isIndexOf(sequence.dir, path))
    .sort((one, other) => parentOf(other).length - parentOf(one).length || one.length - other.length)
    .map((path) => ({ path, text: ifPossible(() => readText(absolutePath(repo, path))) ?? "" }))
    // Above the folder, a number alone may be anything's.
    .filter(({ path, text }) => parentOf(path) === sequence.dir || text.includes(documents.at(-1)?.stem ?? "\0"));
  const namesMost = (text: string) =>
    documents.filter(({ stem }) => text.includes(stem)).length > Math.max(1, documents.length / 2);
  const index = (pages.find(({ text }) => edited(text)) ?? pages.find(({ text }) => namesMost(text)))?.path;
  if (!index) return { findings: [] };

  const file = absolutePath(repo, index);
  const edit = () => {
    const before = readEditable(file);
    const text = edited(before);
    if (text === undefined)
      return before === undefined ? "is a link or not UTF-8" : "has no line that could be followed";
    replaceFile(file, text);
    return undefined;
  };
  const obstacle = await tolerating(
    () => alone(repo, edit),
    () => "could not be written",
  );
  if (obstacle)
    return { findings: [warn("adr", index, `${obstacle}, so it has no row for ${entry.number}`, "add one by hand")] };

  const newest = documents.at(-1)?.value ?? 0;
  const ahead = result.claims.filter(({ value, path, isWithdrawn }) => value > newest && path && !isWithdrawn);
  return { index, findings: await rowConflicts(clone, index, ahead) };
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
