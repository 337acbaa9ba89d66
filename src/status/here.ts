// The part of the picture that concerns one checkout, beyond what its own checks find.

import { readBoard } from "../board/board.ts";
import { unique } from "../core/collections.ts";
import { type Finding, info } from "../core/report.ts";
import type { Clone } from "../holders/clone.ts";
import { readCheckouts } from "./checkouts.ts";
import { forecastCheckouts } from "./forecast.ts";
import { landedAmong } from "./landed.ts";
import { meetingConcerns } from "./meetings.ts";
import { overlapConcerns } from "./paths.ts";
import { findingOf } from "./picture.ts";

/** The merges that would conflict, the announced scopes that overlap, and the files that others change too. */
export async function concernsHere(clone: Clone): Promise<Finding[]> {
  const gaps: Finding[] = [];
  const { works, graph } = await readCheckouts(clone, gaps);
  const here = works.find(({ checkout }) => checkout === clone.listing.here);
  if (!here || !graph) return gaps;
  const { trials } = await forecastCheckouts(clone, works, graph, here);
  const landed = await landedAmong(
    clone,
    unique([here, ...trials.flatMap(({ one, other }) => [one, other ?? one])]),
    graph,
  );
  const met = here.changes.length > 0 ? await meetingConcerns(clone, works, trials, { landed }) : [];
  const concerns = [...met, ...overlapConcerns(works, readBoard(clone))];
  const message = `has landed in ${clone.base.name}`;
  return [
    ...(landed.has(here) ? [info("landed", here.name, message, "begin new work on a new branch")] : []),
    // What is only worth knowing takes no more of an agent's context than that.
    ...concerns
      .filter(({ holders }) => holders.includes(here.name))
      .map((concern) => findingOf(concern.urgent ? concern : { ...concern, remedy: "" })),
    ...gaps,
  ];
}
