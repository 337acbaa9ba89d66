// At an agent's first edit of a file: who else is changing, moving or deleting it, or has announced it?

import { readBoard } from "../board/board.ts";
import { groupBy, unique, uniqueBy } from "../core/collections.ts";
import { type Fact, factAbout, keysOf } from "../core/fact.ts";
import { warn } from "../core/report.ts";
import { listed, quoted, shellWord } from "../core/text.ts";
import { ago } from "../core/time.ts";
import { overlapFacts } from "../guards/write/facts.ts";
import type { Target } from "../guards/write/target.ts";
import type { Clone } from "../holders/clone.ts";
import { describeHolder } from "../holders/holder.ts";
import { type Reader, readerOf } from "../holders/reader.ts";
import { isAdrIndex, KEEP_BOTH_ROWS } from "../numbers/indexes.ts";
import { type Changer, changersOf } from "../paths/changers.ts";
import { recency } from "../paths/findings.ts";
import { readingCommand } from "../paths/remedies.ts";
import { companyOf } from "./company.ts";
import { type LineVerdict, linesAgainst } from "./same-lines.ts";
import type { Visit } from "./visit.ts";

export async function firstEditFacts(visit: Visit, targets: readonly Target[]): Promise<Fact[]> {
  const edited = targets.filter(({ isNew }) => !isNew);
  if (edited.length === 0) return [];
  const [clone, view] = await Promise.all([visit.clone(), visit.view()]);
  if (clone.policy.guard.paths === "off") return [];
  const paths = unique(edited.map(({ path }) => path));
  const found = view ? await changersOf(view, paths) : [];
  const lines = view ? await linesAgainst(view, found, edited) : new Map<Changer, LineVerdict>();
  const changers = found.filter((changer) => lines.get(changer) !== "known");

  // An entry of this checkout may be the agent's own, from a client that cannot say who is calling.
  const isHere = (agent: string) => companyOf(visit, clone).some((other) => other.agent === agent);
  const peers = readBoard(clone)
    .othersThan({ checkout: visit.checkout.root, agent: visit.agent })
    .filter(({ entry }) => entry.checkout !== visit.checkout.root || isHere(entry.agent));
  const announcements = peers.flatMap((peer) => {
    const facts = overlapFacts([peer], paths);
    // Of a peer that is changing the file, its announcement says nothing more.
    if (!changers.some(({ holder }) => holder.checkout?.root === peer.entry.checkout)) return facts;
    for (const key of facts.flatMap(keysOf)) visit.memory.learn(key);
    return [];
  });
  return [...(changers.length > 0 ? changeFacts(clone, changers, lines) : []), ...announcements];
}

function changeFacts(clone: Clone, changers: readonly Changer[], lines: ReadonlyMap<Changer, LineVerdict>): Fact[] {
  const reader = readerOf(clone);
  function urgency(changer: Changer): number {
    if (changer.holder.kind === "base") return 3;
    if (changer.theirs.kind === "deleted") return 2;
    return lines.get(changer) === "the same lines" ? 1 : 0;
  }
  const ordered = changers.toSorted((one, other) => urgency(other) - urgency(one) || recency(other) - recency(one));
  return [...groupBy(ordered, ({ subject }) => subject)].map(([path, all]) => {
    const here = uniqueBy(all, ({ holder }) => holder.name);
    const [first, ...others] = here as [Changer, ...Changer[]];
    const rest = others.map((other) => `${other.holder.name} (${lines.get(other) ?? doingOf(other)})`);
    const message = describeChange(first, lines.get(first)) + (rest.length > 0 ? `; also ${listed(rest, 2)}` : "");
    const finding = warn("shared", path, message, remedyFor(clone, first, urgency(first) > 0, reader));
    const fact = factAbout(
      here.map(({ holder }) => holder.name),
      finding,
    );
    // The most urgent file comes first, and speaks for the others that the same holders change.
    return { ...fact, group: `${fact.group} ${first.theirs.kind}` };
  });
}

function remedyFor({ policy }: Clone, changer: Changer, isUrgent: boolean, { base, typed }: Reader): string {
  const { subject, holder, theirs, movedTo } = changer;
  const other = movedTo ? ` ${shellWord(theirs.uncommitted ? movedTo : typed(movedTo))}` : "";
  const withPeer =
    theirs.kind === "changed" && isAdrIndex(policy, subject)
      ? `go on: when git merges the two, ${KEEP_BOTH_ROWS}`
      : isUrgent
        ? "build on it, or agree who goes first"
        : "go on, unless it is the same work";
  const advice = holder.kind === "base" ? `git rebase --autostash ${shellWord(base)} before you go on` : withPeer;
  return `read it (${readingCommand(changer, base, typed)}${other}), then ${advice}`;
}

const doingOf = ({ theirs, movedTo }: Changer): string =>
  theirs.kind !== "deleted" ? "changing it" : movedTo ? `moving it to ${quoted(movedTo)}` : "deleting it";

function describeChange(changer: Changer, lines: LineVerdict | undefined): string {
  const { holder, theirs, lastEdit } = changer;
  if (holder.kind === "base")
    return `${describeHolder(holder)} has ${changer.movedTo ? `moved it to ${quoted(changer.movedTo)}` : "deleted it"}`;
  const commit = !theirs.uncommitted && lastEdit?.commit;
  const when = commit ? `${quoted(commit.subject, 50)}, ${ago(commit.committedAt)}` : "not committed yet";
  return `${describeHolder(holder)} is ${doingOf(changer)}${lines ? `, on ${lines}` : ""} (${when})`;
}
