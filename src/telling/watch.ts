// Looking at everyone's work is too dear for every step of an agent. This decides, cheaply, when it is due: when
// something has moved since the last look.

import { join } from "node:path";
import { crc32 } from "node:zlib";
import { boardPath } from "../board/folders.ts";
import { unique } from "../core/collections.ts";
import type { Fact } from "../core/fact.ts";
import { parentOf } from "../core/paths.ts";
import { ifPossible } from "../core/problem.ts";
import { refListing } from "../git/refs.ts";
import { readUncommitted, type Uncommitted } from "../git/status.ts";
import { gitDirsOf, ownPath } from "../git/whereabouts.ts";
import type { Clone } from "../holders/clone.ts";
import type { View } from "../holders/view.ts";
import { LAYER } from "../layer/layout.ts";
import { quickNameFor } from "../system/digest.ts";
import { entriesOf, entryAt } from "../system/read.ts";
import { replaceFile } from "../system/write.ts";
import { searchFor } from "../tasks/task/record.ts";
import { companyFacts } from "./company.ts";
import { issueFacts } from "./issues.ts";
import { sameWorkFacts, takenFacts } from "./standing.ts";
import type { Visit } from "./visit.ts";

interface LastLook {
  at: number;
  /** Stands for all that could have changed its answer. */
  scene: string;
  /** Where another checkout would come to meet this work: this one's files and their folders, there. */
  places: string[];
  isDear: boolean;
}

/** In a large clone something always moves, and each look is dear. */
const REST = 30_000;
const MOST_PLACES = 2000;

/** A checkout costs about as much as ten branches. */
export const isDear = ({ listing }: Clone): boolean => listing.branches.length + 10 * listing.checkouts.length > 200;

export function stampOf(path: string): string {
  const entry = entryAt(path);
  return entry ? `${entry.mtimeMs} ${entry.size}` : "";
}

interface AtHand {
  /** This checkout's, where the caller has read them. */
  uncommitted?: readonly Uncommitted[];
  /** Files that were made without the guard. They are looked at in any case. */
  created?: readonly string[];
}

/** What has come to meet the agent's work, if anything has moved. */
export async function keepWatch(visit: Visit, { uncommitted, created = [] }: AtHand = {}): Promise<Fact[]> {
  const { memory, checkout, agent } = visit;
  const last = memory.recall<LastLook>("look");
  const isResting = last?.isDear && Math.abs(Date.now() - last.at) < REST;
  if (isResting && created.length === 0) return [];
  const [refs, own] = await Promise.all([refListing(checkout), uncommitted ?? readUncommitted(checkout)]);
  const stamps = [...ownFiles(visit, own), ...signsOfOthers(visit)].map(stampOf);
  const sceneWith = (places: readonly string[]) =>
    quickNameFor([crc32(refs), ...stamps, ...places.map(stampOf)].join());
  if (last && created.length === 0 && sceneWith(last.places) === last.scene) return [];

  const [clone, view] = await Promise.all([visit.clone(), visit.view()]);
  const places = view && !isResting ? await placesIn(view) : [];
  const look: LastLook = { at: Date.now(), scene: sceneWith(places), places, isDear: isDear(clone) };
  const search = searchFor(checkout.root, agent);
  const [taken = [], sameWork = []] = view
    ? await Promise.all([takenFacts(view, created), isResting ? [] : sameWorkFacts(view, search)])
    : [];
  if (!isResting) memory.write("look", JSON.stringify(look));
  return [...taken, ...issueFacts(visit, clone), ...sameWork, ...companyFacts(visit, clone)];
}

const ownFiles = ({ checkout: { root, gitDir } }: Visit, uncommitted: readonly Uncommitted[]): string[] => [
  join(gitDir, "HEAD"),
  ...[LAYER.task, LAYER.policy, `${LAYER.state}/sessions/open`].map((path) => join(root, path)),
  ...uncommitted.slice(0, MOST_PLACES).map(({ path }) => join(root, path)),
];

const PULSE = "pulse";

/** Lets the other checkouts' agents know, without a `git status` here, that this one's files have changed. */
export function beat({ checkout }: Visit): void {
  ifPossible(() => replaceFile(ownPath(checkout.gitDir, PULSE), "", { fsync: false }));
}

function signsOfOthers({ checkout }: Visit): string[] {
  const others = gitDirsOf(checkout.commonDir).filter((each) => each !== checkout.gitDir);
  const reservations = boardPath(checkout, "reservations");
  return [
    ...others.flatMap((gitDir) => [ownPath(gitDir, PULSE), join(gitDir, "HEAD")]),
    ...(["entries", "assignments", "remote.json"] as const).map((part) => boardPath(checkout, part)),
    ...entriesOf(reservations).map(({ name }) => join(reservations, name)),
  ];
}

/** A person's editor leaves no pulse, but a folder's time changes with each name that is added to it. */
async function placesIn({ clone, head }: View): Promise<string[]> {
  const [{ added }, uncommitted] = await Promise.all([head.files(), clone.uncommittedHere()]);
  const paths = unique([...added, ...uncommitted.map(({ path }) => path)].flatMap((path) => [path, parentOf(path)]));
  const roots = clone.listing.checkouts.flatMap(({ root, gitDir }) => (gitDir && root !== clone.repo.root ? root : []));
  return paths.slice(0, MOST_PLACES / roots.length).flatMap((path) => roots.map((root) => join(root, path)));
}
