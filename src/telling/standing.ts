// Where a checkout's work meets the others', as things stand: whoever came first, and however the files were written.

import type { Fact } from "../core/fact.ts";
import { tolerating } from "../core/problem.ts";
import { asWarning, isFailure } from "../core/report.ts";
import { numberFacts, pathFacts } from "../guards/write/facts.ts";
import { unchecked } from "../guards/write/mode.ts";
import { noteFirsts } from "../holders/firsts.ts";
import { readerOf } from "../holders/reader.ts";
import type { View } from "../holders/view.ts";
import { ruleOnAdded } from "../numbers/check.ts";
import { checkPaths, newFoldersAbove } from "../paths/check.ts";
import { findingFor } from "../similar/findings.ts";
import type { Search } from "../similar/search.ts";
import { likelyMatches } from "../similar/similar.ts";
import { sameWorkKey } from "./issues.ts";

/** A part that cannot be measured says so, and the others go on. */
export const orGap = (part: () => Promise<Fact[]>): Promise<Fact[]> =>
  tolerating(part, ({ findings }) => findings.map(asWarning));

/**
 * The paths and numbers that the head adds, and that someone else has. A hook, which may write, gives the files just
 * `created`: their new folders count too.
 */
export async function takenFacts(view: View, created?: readonly string[]): Promise<Fact[]> {
  const [paths, numbers] = await Promise.all([orGap(() => takenPaths(view, created)), orGap(() => takenNumbers(view))]);
  // One name for two documents is one fact, and the advice on numbers is the better one.
  const isOfNumber = ({ subject }: Fact) => numbers.some((fact) => fact.subject === subject);
  return [...numbers, ...paths.filter((fact) => !isOfNumber(fact))].map(asWarning);
}

async function takenPaths(view: View, ofHook: readonly string[] | undefined): Promise<Fact[]> {
  const created = ofHook ?? [];
  const { added, present, incoming } = await view.head.files();
  if (ofHook && added.length === 0) noteFirsts(view.head.checkout, [], new Set());
  if (view.clone.policy.guard.paths === "off" || added.length === 0) return [];
  const [fresh, brought] = [new Set(created), new Set(incoming)];
  const older = created.length > 0 ? [...present.keys()].filter((path) => !fresh.has(path)) : [];
  const files = added.filter((path) => !brought.has(path));
  const check = await checkPaths(view, { files, folders: newFoldersAbove(created, older) });
  if (ofHook && !check.gaps.some(isFailure))
    noteFirsts(
      view.head.checkout,
      files,
      new Set([...check.collisions, ...check.passed].map(({ subject }) => subject)),
    );
  // What a person has accepted is worth a word only as the file is made.
  const collisions = check.collisions.filter(({ excuse, subject }) => !excuse || fresh.has(subject));
  const gaps = created.length > 0 ? check.gaps.map(unchecked) : [];
  return [...pathFacts({ ...check, collisions }, readerOf(view.clone, "author")), ...gaps];
}

async function takenNumbers(view: View): Promise<Fact[]> {
  const { clone } = view;
  if (clone.policy.guard.numbers === "off") return [];
  const { rulings, unread } = await ruleOnAdded(view);
  const facts = rulings.flatMap((ruling) => numberFacts(ruling, readerOf(clone, "author")));
  return [...facts, ...unread.filter(isFailure)];
}

/** Each holder that is likely on the same work as the head, or as a text. */
export const sameWorkFacts = (view: View, search: Search): Promise<Fact[]> =>
  orGap(async () => {
    const { matches, gaps } = await likelyMatches(view, search);
    const facts = matches.map((match) => {
      const { name, gain } = match.theirs.effort;
      return {
        ...findingFor(match, view.clone.base.name),
        keys: [sameWorkKey(gain ?? name)],
        group: sameWorkKey(gain ?? name),
      };
    });
    return [...facts, ...gaps];
  });
