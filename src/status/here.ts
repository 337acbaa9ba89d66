// The part of the picture that concerns one checkout, beyond what its own checks find.

import { readBoard } from "../board/board.ts";
import type { Finding } from "../core/report.ts";
import type { Clone } from "../holders/clone.ts";
import { readCheckouts } from "./checkouts.ts";
import { conflictConcerns } from "./conflicts.ts";
import { forecastCheckouts } from "./forecast.ts";
import { overlapConcerns, sharedConcerns } from "./paths.ts";
import { findingOf } from "./picture.ts";

/** The merges that would conflict, the announced scopes that overlap, and the files that others change too. */
export async function concernsHere(clone: Clone): Promise<Finding[]> {
  const gaps: Finding[] = [];
  const { works, graph } = await readCheckouts(clone, gaps);
  const here = works.find(({ checkout }) => checkout === clone.listing.here);
  if (!here || !graph) return gaps;
  const { trials } = await forecastCheckouts(clone, works, graph, here);
  const conflicts = await conflictConcerns(clone, trials);
  const shared = here.changes.length > 0 ? await sharedConcerns(clone, works, trials, conflicts) : [];
  const concerns = [...conflicts, ...overlapConcerns(works, readBoard(clone)), ...shared];
  return [...concerns.filter(({ holders }) => holders.includes(here.name)).map(findingOf), ...gaps];
}
