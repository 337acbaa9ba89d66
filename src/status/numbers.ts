// The number collisions that a checkout is in. Only a checkout's additions can make one.

import { groupBy, unique } from "../core/collections.ts";
import { isWithin, nameOf, shownPath } from "../core/paths.ts";
import { asWarning, isFailure } from "../core/report.ts";
import { listed } from "../core/text.ts";
import { typedPath } from "../git/typed-paths.ts";
import type { Clone } from "../holders/clone.ts";
import { headsWithin } from "../holders/head.ts";
import { type Reader, readerOf } from "../holders/reader.ts";
import { type View, viewOf } from "../holders/view.ts";
import { claimsNeededBy, docketsOf, ruleOn } from "../numbers/dockets.ts";
import { landedDuplicates } from "../numbers/duplicates.ts";
import { findingsOn } from "../numbers/findings.ts";
import { nextNumbers } from "../numbers/next.ts";
import { hasToMove, isRefused, type Ruling } from "../numbers/ruling.ts";
import type { Sequence } from "../numbers/sequence.ts";
import { readWritten } from "../numbers/written.ts";
import { baseName, type CheckoutWork } from "./checkouts.ts";
import type { Concern } from "./picture.ts";
import { type Line, lineOf, type SidedClaim, sequencesShown } from "./sequences.ts";

export async function readNumbers(clone: Clone, works: readonly CheckoutWork[], everySequence: boolean | undefined) {
  const sequences = await sequencesShown(clone, works.flatMap(addedBy), everySequence);
  if (sequences.length === 0) return undefined;

  const [{ written, rulings, damage, unread }, nexts] = await Promise.all([
    ruleOnEach(clone, works, sequences),
    nextNumbers(clone, sequences),
  ]);

  const ofSequences = sequences.map((sequence) => {
    const line = lineOf(clone, works, sequence, written);
    const here = rulings.filter((ruling) => ruling.sequence === sequence);
    const contested = groupBy(
      here.filter((ruling) => !ruling.migration?.fault && hasRivalOfOtherName(ruling)),
      ({ document }) => document.number,
    );
    const concerns = [...contested].map(([number, alike]) => takenTwice(works, line, number, alike));
    return {
      sequence,
      row: line.rowWith(new Set(contested.keys()), nexts.get(sequence.dir) ?? null),
      concerns: [...concerns, ...faultConcerns(works, here)],
    };
  });
  return {
    sequences: ofSequences.flatMap(({ row }) => row ?? []),
    concerns: ofSequences.flatMap(({ concerns }) => concerns),
    ofMigrations: new Map(
      ofSequences.flatMap(({ sequence: { kind, dir }, concerns }) =>
        kind === "migrations" ? concerns.map((concern) => [concern, dir] as const) : [],
      ),
    ),
    gaps: unread.filter(isFailure).map(asWarning),
    findings: [...rulings.flatMap((ruling) => findingsIn(works, ruling)).map(asWarning), ...damage],
    damage,
  };
}

const addedBy = ({ changes }: CheckoutWork) => changes.flatMap(({ kind, path }) => (kind === "added" ? [path] : []));

/** What `number check` would say in each checkout, from one reading. */
async function ruleOnEach(clone: Clone, works: readonly CheckoutWork[], sequences: readonly Sequence[]) {
  const dirs = sequences.map(({ dir }) => dir);
  const adders = works.filter((work) => addedBy(work).some((path) => dirs.some((dir) => isWithin(path, dir))));
  const heads = await headsWithin(
    clone,
    adders.map(({ checkout }) => checkout),
    dirs,
  );
  const dockets = await docketsOf(
    heads.map((head) => viewOf(clone, head)),
    sequences,
  );
  const needed = await claimsNeededBy(clone, dockets);
  const holders = unique([...clone.holders(), ...needed.holders]);
  const written = await readWritten(clone, { ...needed, sequences, holders, isWanted: undefined });
  return { written, ...(await ruleOn(clone, dockets, written)) };
}

const workOf = (works: readonly CheckoutWork[], { head }: View) =>
  works.find(({ checkout }) => checkout === head.checkout);

const nameOfHead = (works: readonly CheckoutWork[], { view }: Ruling): string =>
  workOf(works, view)?.name ?? view.head.name;

/** The reader stands here, and the document is in another checkout. */
function findingsIn(works: readonly CheckoutWork[], ruling: Ruling) {
  const { clone, head } = ruling.view;
  const reader: Reader = {
    ...readerOf(clone, "person", false, head),
    program: `majordomus --repo ${workOf(works, ruling.view)?.at ?? "."}`,
    inside: (path) => typedPath({ ...clone.repo, cwd: clone.repo.root }, path),
  };
  return findingsOn(ruling, reader);
}

const SECOND_MOVES = "whichever lands second takes another number";

function takenTwice(works: readonly CheckoutWork[], line: Line, number: string, rulings: readonly Ruling[]): Concern {
  const [{ sequence, document }] = rulings as [Ruling];
  const claims = line.claims.get(number) ?? [];
  const rivals = claims.filter(({ isCopy }) => !isCopy);
  const refused = rulings.filter(isRefused);
  const mover = refused.find(hasToMove) ?? refused[0];
  const described = ({ holder, path, state }: SidedClaim) =>
    state === "reserved" ? `reserved by ${holder}` : `${nameOf(path ?? "")} in ${holder}`;
  return {
    kind: "number",
    urgent: refused.length > 0 || sequence.kind !== "migrations",
    subject: `${shownPath(sequence.dir)} ${line.padded(number)}`,
    message: listed(rivals.map(described), 4, "; "),
    remedy: (mover && findingsIn(works, mover)[0]?.remedy) ?? SECOND_MOVES,
    holders: unique([...rulings.map((ruling) => nameOfHead(works, ruling)), ...rivals.map(({ holder }) => holder)]),
    files: [{ path: document.path, sides: rivals.flatMap(({ side }) => side ?? []) }],
  };
}

/** Migrations that clash over something else than a version. Two checkouts that meet are one concern. */
function faultConcerns(works: readonly CheckoutWork[], rulings: readonly Ruling[]): Concern[] {
  const faulty = rulings.filter(({ migration }) => migration?.fault);
  const keyOf = (ruling: Ruling) => (isRefused(ruling) ? ruling : ruling.migration?.fault?.kind);
  return [...groupBy(faulty, keyOf).values()].flatMap((alike) =>
    alike.slice(0, 1).flatMap((ruling) =>
      findingsIn(works, ruling).map(
        ({ subject, message, remedy }): Concern => ({
          kind: "number",
          urgent: isRefused(ruling),
          subject,
          message,
          remedy: remedy ?? "land one, then mend the other on top of it",
          holders: alike.map((each) => nameOfHead(works, each)),
          files: [],
        }),
      ),
    ),
  );
}

/** The duplicates that have just landed in the base. */
export async function duplicateConcerns(clone: Clone) {
  const duplicates = await landedDuplicates(clone, readerOf(clone));
  const holder = baseName(clone);
  const concerns = duplicates.map(({ sequence, number, paths, finding }): Concern => {
    const sides = paths.map((path) => ({ holder, path, checkout: null, object: `${clone.base.commit}:${path}` }));
    return {
      kind: "number",
      urgent: true,
      subject: [shownPath(sequence.dir), ...(number ? [number] : [])].join(" "),
      message: finding.message,
      remedy: finding.remedy ?? "give one of them another number",
      holders: [holder],
      files: [{ path: paths[0] ?? sequence.dir, sides }],
    };
  });
  return { concerns, findings: duplicates.map(({ finding }) => finding) };
}

/** Two documents of one name are shown once, as a collision of paths. */
const hasRivalOfOtherName = ({ document, rivals }: Ruling): boolean =>
  rivals.some(({ written }) => written?.document.stem !== document.stem);
