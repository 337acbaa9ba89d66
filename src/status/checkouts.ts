import { basename, relative } from "node:path";
import { groupBy } from "../core/collections.ts";
import { type Problem, tolerating, warningsOf } from "../core/problem.ts";
import type { Finding } from "../core/report.ts";
import { shellWord } from "../core/text.ts";
import { EVERYTHING } from "../git/changes.ts";
import type { Checkout } from "../git/checkouts.ts";
import type { Uncommitted } from "../git/status.ts";
import type { Clone } from "../holders/clone.ts";
import type { Holder } from "../holders/holder.ts";
import { type Change, readWork } from "../holders/work.ts";
import { mapOnCores } from "../system/process.ts";
import type { FileSide } from "./picture.ts";

/** One checkout, and what it is changing. */
export interface CheckoutWork {
  /** Its branch, or else its folder's name. No two checkouts share one. */
  name: string;
  checkout: Checkout;
  /** Its folder, as a word of a command for the reader. */
  at: string;
  uncommitted: Uncommitted[];
  /** Since it left the base, committed or not. */
  changes: Change[];
}

/** What stands in for a part of the picture that met a problem: nothing, and a line in `findings`. */
export const notedIn =
  (findings: Finding[], checkout?: string) =>
  (problem: Problem): undefined => {
    const where = checkout ? ` in ${checkout}` : "";
    findings.push(...warningsOf(problem).map((finding) => ({ ...finding, subject: finding.subject + where })));
  };

/**
 * Every checkout. `graph` covers them, and is undefined when there is no base, or no history to compare by. The reader of
 * the page may stand anywhere.
 */
export async function readCheckouts(clone: Clone, gaps: Finding[], { isForPage = false } = {}) {
  const { checkouts } = clone.listing;
  const shortName = ({ branch, root }: Checkout) => branch ?? `${basename(root)} (detached)`;
  const alike = groupBy(checkouts, shortName);
  const readOne = async (checkout: Checkout): Promise<CheckoutWork> => {
    const name = alike.get(shortName(checkout))?.length === 1 ? shortName(checkout) : checkout.root;
    const uncommitted = await tolerating(() => clone.uncommittedIn(checkout), notedIn(gaps, name));
    if (!uncommitted) clone.giveUpOn(checkout);
    const at = shellWord(isForPage ? checkout.root : relative(clone.repo.cwd, checkout.root) || ".");
    return { name, checkout, at, uncommitted: uncommitted ?? [], changes: [] };
  };
  const readGraph = async () =>
    (await Promise.all([clone.graph(checkouts.flatMap(({ commit }) => commit ?? [])), clone.baseFiles()]))[0];
  const [graph, works] = await Promise.all([tolerating(readGraph, notedIn(gaps)), mapOnCores(checkouts, readOne)]);
  if (!graph) return { works, graph };

  // A checkout answers for its own commits here, even when its remote twin is ahead of it.
  const holders = clone.holders().flatMap((holder) => (holder.checkout ? [{ ...holder, twins: [] }] : []));
  const read = await tolerating(() => readWork(clone, holders, EVERYTHING), notedIn(gaps));
  const changes = new Map(read?.map((work) => [work.holder.checkout, work.changes]));
  return { works: works.map((work) => ({ ...work, changes: changes.get(work.checkout) ?? [] })), graph };
}

export const baseName = ({ base }: Clone): string => `the base ${base.name}`;

/** A holder under the name that the picture uses for it. */
export function namer(clone: Clone, works: readonly CheckoutWork[]): (holder: Holder) => string {
  const names = new Map(works.map(({ checkout, name }) => [checkout, name]));
  return ({ kind, checkout, name }) =>
    kind === "base" ? baseName(clone) : ((checkout && names.get(checkout)) ?? name);
}

export const isCommitted = ({ uncommitted, before, blob }: Change): boolean => !uncommitted || !!before || !!blob;

export function sideOf(
  holder: string,
  checkout: Checkout | undefined,
  { path, kind, blob, uncommitted }: Pick<Change, "path" | "kind" | "blob" | "uncommitted">,
): FileSide {
  if (kind === "deleted") return { holder, path, checkout: null, object: null };
  return uncommitted && checkout
    ? { holder, path, checkout: checkout.root, object: null }
    : { holder, path, checkout: null, object: blob ?? null };
}
