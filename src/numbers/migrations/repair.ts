// What has to go before a refused migration is generated again.

import { isDrizzleRecord } from "../../core/migration-name.ts";
import { compareNumbers } from "../../core/numbered-name.ts";
import { nameOf, parentOf } from "../../core/paths.ts";
import { givingWay } from "../../holders/way-out.ts";
import { type Document, documentsIn } from "../documents.ts";
import { isRefused, type Ruling } from "../ruling.ts";
import { homeOf, type Judge } from "./folders.ts";
import type { Merge } from "./merge.ts";

/** The head's later migrations go too, to follow the new one. Where each names the one before, all of its own do. */
export async function withRepair(
  { docket, files, everywhere, base, touched }: Merge,
  { framework }: Judge,
  rulings: Ruling[],
) {
  const { sequence, view } = docket;
  const objected = rulings.filter((ruling) => isRefused(ruling) || ruling.migration?.fault);
  const first = objected.find(isRefused) ?? objected[0];
  if (!first) return rulings;
  const isNew = (path: string) => !files.atFork.has(path);
  const hasLanded = ({ path, files: [file = path] }: Document) =>
    base.has(file) && !objected.some(({ document }) => document.path === path);
  // What was committed before a stray file was written does not follow it.
  const isLater = ({ number, path, files: [file = path] }: Document) =>
    compareNumbers(number, first.document.number) >= 0 &&
    (first.isCommitted || files.uncommitted.has(file)) &&
    !first.rivals.some((rival) => rival.isOwn && rival.path === path);
  const redone = documentsIn(sequence, touched.filter(isNew)).filter(
    (each) => !hasLanded(each) && (framework?.read || isLater(each)),
  );

  const records = touched.filter(isDrizzleRecord);
  const [fork] = await view.head.forks();
  const way = givingWay(view.head, files, [...redone.flatMap((each) => each.files), ...records.filter(isNew)]);
  const isDump = (path: string) => parentOf(path) === parentOf(sequence.dir) && framework?.dump?.test(nameOf(path));
  const dumps = [...(way.dropped.length > 0 ? files.present : [])].flatMap(([path, blob]) =>
    blob && blob !== files.atFork.get(path) && isDump(path) ? path : [],
  );
  const paths = [...records, ...dumps].filter((path) => !isNew(path));
  const restored = fork && paths.length > 0 ? { revision: fork, paths } : undefined;
  const removed = touched.filter((path) => base.has(path) && !files.present.has(path));
  const isUnwritten = ({ path, files: [file = path] }: Document) =>
    view.head.texts?.has(file) === true || (isNew(file) && !files.present.has(file));
  const home = homeOf(framework, sequence, [...everywhere.keys()]);
  return rulings.map((ruling) =>
    objected.includes(ruling) && ruling.migration
      ? {
          ...ruling,
          givingWay: { ...way, restored },
          migration: { ...ruling.migration, home, redone, removed, isUnwritten: isUnwritten(ruling.document) },
        }
      : ruling,
  );
}
