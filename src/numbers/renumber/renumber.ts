import { join } from "node:path";
import { unique } from "../../core/collections.ts";
import { unpadded } from "../../core/numbered-name.ts";
import { childOf, isWithin, nameOf, parentOf } from "../../core/paths.ts";
import { broken, misuse, refused } from "../../core/problem.ts";
import { type Finding, info, ok, type Report, report, warn } from "../../core/report.ts";
import { count, excerpt, listed, shellWord } from "../../core/text.ts";
import { absolutePath, type Repository, requireCheckout } from "../../git/repository.ts";
import { typedPath } from "../../git/typed-paths.ts";
import type { Clone } from "../../holders/clone.ts";
import { type View, viewFrom } from "../../holders/view.ts";
import { entryAt, exists } from "../../system/read.ts";
import { finishInterrupted, updateFiles } from "../../system/transaction.ts";
import { type Claim, describeClaim } from "../claims.ts";
import { type Document, isPlaceholder } from "../documents.ts";
import { numberedFoldersAbove, openSequence } from "../folders.ts";
import { isIndexOf, rowConflicts } from "../indexes.ts";
import { obstacleTo, reserveNext, takeIfFree } from "../reserve.ts";
import { categoryOf } from "../sequence.ts";
import { padded, type Survey, survey, surveyFindings } from "../survey.ts";
import { type Plan, planRenumbering } from "./plan.ts";
import { readSituation } from "./situation.ts";

export interface Renumbering {
  /** A repository path: the document, or any file of it. */
  path: string;
  to?: string | undefined;
  isAdrFolder?: boolean;
  dryRun?: boolean;
  offline?: boolean;
}

export async function renumber(clone: Clone, request: Renumbering): Promise<Report> {
  const { repo } = clone;
  const { to, dryRun = false } = request;
  requireCheckout(repo);
  if (to !== undefined && (!/^0{0,8}\d{1,7}$/.test(to) || isPlaceholder({ number: unpadded(to) }))) {
    throw misuse(
      `--to ${excerpt(to)}`,
      "is no number that a document can have",
      "give one such as 45, or leave it out",
    );
  }
  if (!dryRun && finishInterrupted(journalOf(repo))) {
    const message = "finished the renumbering that was interrupted, and started no other; git status shows it";
    return report([ok("number", request.path, message)], {});
  }

  const view = await viewFrom(clone);
  const { sequence, document } = await movableDocument(view, request);
  const [surveyed, { situation, unreadable }] = await Promise.all([
    survey(clone, { ...request, dir: sequence.dir }),
    readSituation(view, sequence, document),
  ]);
  const pathAt = (number: string) => childOf(sequence.dir, document.prefix + padded(surveyed, number) + document.rest);
  const taken = await chooseNumber(surveyed, request, pathAt);
  const [number, path] = [padded(surveyed, taken.number), pathAt(taken.number)];
  const plan = planRenumbering(situation, number);
  const category = categoryOf(sequence);
  const occupied = [...plan.moves.values()].find((target) => exists(absolutePath(repo, target)));
  if (occupied) throw refused(category, occupied, "is in the way", "move it, then run this again");
  if (!dryRun) carryOut(repo, plan);

  const from = document.written;
  const edited = [...plan.texts.keys()].map((each) => plan.moves.get(each) ?? each);
  const outcome = `${nameOf(path)}: ${summaryOf(plan)}`;
  // The number that the remote gave to another is the very reason for this.
  const lost = surveyed.lost.filter((each) => each.document !== document.path);
  const index = edited.find((each) => isIndexOf(sequence.dir, each) && parentOf(each) === sequence.dir);
  const isHere = (claim: Claim) => sequence.here.some((each) => each.path === claim.path);
  const unseen = surveyed.claims.filter(
    (claim) => claim.number === document.number && claim.path && !claim.isWithdrawn && !isHere(claim),
  );
  const findings = [
    ...surveyFindings({ ...surveyed, lost }),
    ...taken.findings,
    ...[...unreadable].map(([each, why]) =>
      warn(
        category,
        each,
        `${why}, so any ${from} in it is left as it was`,
        `change it by hand where it means ${nameOf(path)}`,
      ),
    ),
    ...(index && !situation.isDoubled ? await rowConflicts(clone, index, unseen) : []),
    ...plan.left.map((place) => info("mention", place, `keeps ${from}, which may mean another document`)),
    dryRun
      ? info(category, document.path, `would become ${outcome}`)
      : ok(category, document.path, `is now ${outcome}; git add -A stages that`),
  ];
  const moves = [...plan.moves].map(([old, next]) => ({ from: old, to: next }));
  const base = clone.base.name;
  return report(findings, { from, number, path, moves, edited, mentions: plan.left, dry_run: dryRun, base });
}

/** The document that the request names, if this branch added it, or the base has another at its number. */
async function movableDocument({ clone, head }: View, request: Renumbering) {
  const { repo, base } = clone;
  const { path } = request;
  const isFolder = entryAt(absolutePath(repo, path))?.isDirectory();
  const dir = numberedFoldersAbove(isFolder ? childOf(path, "-") : path).at(-1) ?? parentOf(path);
  const [sequence, { atFork }] = await Promise.all([openSequence(clone, { ...request, dir }), head.files()]);
  const document = sequence.here.find((each) => isWithin(path, each.path) || each.files.includes(path));
  if (!document) {
    const remedy = "name the document's file or folder; if you have renumbered it already, stage that: git add -A";
    throw misuse(path, "is no numbered document in this checkout", remedy);
  }
  if (sequence.kind === "migrations") {
    const remedy = `majordomus number check ${shellWord(typedPath(repo, dir))} gives the commands that mend a clash`;
    throw misuse(path, "is a migration, whose framework picks the number", remedy);
  }
  const isDoubledIn = (documents: readonly Document[]) =>
    documents.filter(({ number }) => number === document.number).length > 1 &&
    documents.some(({ stem }) => stem === document.stem);
  if (
    document.files.some((file) => atFork.has(file)) &&
    !(isDoubledIn(sequence.inBase) && isDoubledIn(sequence.here))
  ) {
    const catchUp = `git merge ${shellWord(base.name)}`;
    const remedy = isDoubledIn(sequence.inBase)
      ? `if the other ${document.written} has been moved here, this one stays; if it is only in the base, first: ${catchUp}`
      : isDoubledIn(sequence.here)
        ? `renumber the other ${document.written}, if this branch added it; if the base has moved one since: ${catchUp}`
        : "renumber only a document that this branch added, or one of two that the base has at one number";
    throw refused(
      categoryOf(sequence),
      document.path,
      `is already in the base ${base.name}, where others cite it`,
      remedy,
    );
  }
  return { sequence, document };
}

async function chooseNumber(
  surveyed: Survey,
  { to, dryRun }: Renumbering,
  pathAt: (number: string) => string,
): Promise<{ number: string; findings: Finding[] }> {
  const number = unpadded(to ?? String(surveyed.next));
  if (to === undefined) return dryRun ? { number, findings: [] } : reserveNext(surveyed, pathAt);
  const outcome = dryRun ? obstacleTo(surveyed, number) : await takeIfFree(surveyed, number, pathAt(number));
  if (!outcome || !("rival" in outcome)) return outcome ?? { number, findings: [] };
  const remedy = `leave out --to, and it takes ${padded(surveyed, outcome.next)}`;
  throw broken(categoryOf(surveyed.sequence), `--to ${to}`, `is taken by ${describeClaim(outcome.rival)}`, remedy);
}

const journalOf = ({ gitDir }: Repository): string => join(gitDir, "majordomus-renumbering.json");

function carryOut(repo: Repository, { moves, texts }: Plan): void {
  const updates = unique([...texts.keys(), ...moves.keys()]).map((path) => {
    const target = moves.get(path);
    return { path: absolutePath(repo, path), movedTo: target && absolutePath(repo, target), text: texts.get(path) };
  });
  updateFiles(journalOf(repo), updates);
}

function summaryOf({ moves, texts }: Plan): string {
  const citing = [...texts.keys()].filter((path) => !moves.has(path));
  return `${count(moves.size, "file")} renamed${citing.length > 0 ? `, citations changed in ${listed(citing, 5)}` : ""}`;
}
