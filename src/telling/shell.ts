// After a shell command. No command is parsed: git says what has changed since the agent's last one.

import { join } from "node:path";
import { readBoard } from "../board/board.ts";
import { uniqueBy } from "../core/collections.ts";
import type { Fact } from "../core/fact.ts";
import { asWarning } from "../core/report.ts";
import { isMidway, lastMoveOf } from "../git/checkouts.ts";
import { readCommits } from "../git/commits.ts";
import { readMoves } from "../git/reflog.ts";
import { readUncommitted, type Uncommitted } from "../git/status.ts";
import { overlapFacts } from "../guards/write/facts.ts";
import { guardScopes } from "../guards/write/guard.ts";
import { failingOpen, unchecked } from "../guards/write/mode.ts";
import { draftsAmong, guardNumbers } from "../guards/write/numbers.ts";
import type { Target } from "../guards/write/target.ts";
import { isNumberedPath } from "../numbers/folders.ts";
import { judgeScope } from "../tasks/task/check.ts";
import { ownTaskIfAny } from "../tasks/task/record.ts";
import { broughtByGit } from "../tasks/task/touched.ts";
import { firstEditFacts } from "./edits.ts";
import { takeIssuesAlong } from "./issues.ts";
import type { Visit } from "./visit.ts";
import { beat, keepWatch, stampOf } from "./watch.ts";
import { firstWritten } from "./writes.ts";

/** The checkout as the agent's last command left it. */
interface Seen {
  at: number;
  /** When HEAD had last moved. */
  movedAt: number;
  stamps: [path: string, stamp: string][];
}

/** More are a build's output that nobody has ignored. */
const MOST_FILES = 2000;

/** What the write guard would have said of each file that was created or changed, and what else has come to meet. */
export const afterShell = (visit: Visit): Promise<Fact[]> =>
  failingOpen(async () => {
    const uncommitted = await readUncommitted(visit.checkout);
    const changed = await changedSinceSeen(visit, uncommitted);
    if (changed.length === 0) return keepWatch(visit, { uncommitted });
    beat(visit);
    const first = firstWritten(visit, changed);
    if (first.length > 0) await takeIssuesAlong(visit);
    const created = first.flatMap(({ path, isNew }) => (isNew ? path : []));
    const [scope, meetings, edits] = await Promise.all([
      failingOpen(() => scopeFacts(visit, changed)),
      failingOpen(() => keepWatch(visit, { uncommitted, created })),
      failingOpen(() => firstEditFacts(visit, first)),
    ]);
    const named = new Set(meetings.map(({ subject }) => subject));
    const claims = await failingOpen(() =>
      claimFacts(
        visit,
        created.filter((path) => !named.has(path)),
      ),
    );
    const gaps = uncommitted.length > MOST_FILES ? [tooMany()] : [];
    return [...scope, ...meetings, ...claims, ...edits, ...gaps].map(asWarning);
  });

const tooMany = (): Fact =>
  unchecked({
    subject: "uncommitted files",
    message: `are more than ${MOST_FILES}`,
    remedy: "list what is built in .gitignore",
  });

/** The guard is the cheap test. Once the files are written, `check` knows better: what was dirty at `start` is no stray. */
async function scopeFacts(visit: Visit, changed: readonly Target[]): Promise<Fact[]> {
  const { checkout } = visit;
  const facts = await guardScopes(changed);
  const task = ownTaskIfAny(checkout.root);
  const strays = new Set(facts.flatMap(({ category, subject }) => (category === "scope" ? subject : [])));
  if (!task || strays.size === 0) return facts;
  const { findings } = await judgeScope(await visit.clone(), task);
  return findings.filter(({ subject }) => strays.has(subject));
}

/** At its start, so that what was there before is not laid at the agent's door. */
export async function seeAsItIs(visit: Visit): Promise<void> {
  const clone = await visit.clone();
  visit.memory.learn(`had ${clone.listing.here?.commit}`);
  see(visit, await clone.uncommittedHere());
}

function see({ checkout, memory }: Visit, uncommitted: readonly Uncommitted[]): Seen {
  const stamps = uncommitted
    .slice(0, MOST_FILES)
    .map(({ path }): [string, string] => [path, stampOf(join(checkout.root, path))]);
  const seen = { at: Date.now(), movedAt: lastMoveOf(checkout), stamps };
  memory.write("seen", JSON.stringify(seen));
  return seen;
}

async function changedSinceSeen(visit: Visit, uncommitted: readonly Uncommitted[]): Promise<Target[]> {
  const { checkout, memory } = visit;
  const last = memory.recall<Seen>("seen");
  const [before, now] = [new Map(last?.stamps), new Map(see(visit, uncommitted).stamps)];
  const onDisk = uncommitted
    .filter(({ path }) => now.has(path) && now.get(path) !== before.get(path))
    .map(({ path, inHead, onDisk }) => ({ checkout, path, isNew: !inHead && onDisk, isDeleted: !onDisk }));
  const committed = last && lastMoveOf(checkout) !== last.movedAt ? await committedSince(visit, last.at) : [];
  const isMerging = onDisk.length > 0 && isMidway(checkout);
  const brought = isMerging ? await broughtByGit((await visit.clone()).repo) : undefined;
  // A file that is committed as it was last seen has not changed.
  const isAsSeen = ({ path }: Target) => before.get(path) === stampOf(join(checkout.root, path));
  const changed = [...onDisk.filter(({ path }) => !brought?.has(path)), ...committed.filter((each) => !isAsSeen(each))];
  return uniqueBy(changed, ({ path }) => path);
}

/** One command may write a file and commit it. What a switch, a merge or a rebase brings is nobody's write. */
async function committedSince({ checkout, memory }: Visit, time: number): Promise<Target[]> {
  const made: string[] = [];
  for (const { time: seconds, action, commit } of await readMoves(checkout, ["HEAD"])) {
    const isMade = /^commit\b/.test(action);
    // The log's times are whole seconds, so within one only a commit that is known marks the end.
    if (seconds < Math.floor(time / 1000) || (isMade && !memory.learn(`had ${commit}`))) break;
    if (isMade) made.push(commit);
  }
  const changes = await readCommits(checkout, made.reverse(), ({ changes }) => changes);
  return [...changes.values()]
    .flat()
    .map(({ path, kind }) => ({ checkout, path, isNew: kind === "added", isDeleted: kind === "deleted" }));
}

/** For new files that no branch or checkout has: who has announced them, and their numbers, which are reserved. */
async function claimFacts(visit: Visit, created: readonly string[]): Promise<Fact[]> {
  if (created.length === 0) return [];
  const [clone, view] = await Promise.all([visit.clone(), visit.view()]);
  const { guard } = clone.policy;
  const peers = guard.paths === "off" ? [] : readBoard(clone).othersThan({ checkout: visit.checkout.root });
  const isNumbered = guard.numbers !== "off" && view && created.some(isNumberedPath);
  const drafts = isNumbered ? await draftsAmong(clone, created) : [];
  return [...(drafts.length > 0 ? await guardNumbers(clone, view, drafts) : []), ...overlapFacts(peers, created)];
}
