// What has to go before a refused migration is generated again.

import { isDrizzleRecord } from "../../core/migration-name.ts";
import { compareNumbers } from "../../core/numbered-name.ts";
import { givingWay } from "../../holders/way-out.ts";
import { type Document, documentsIn } from "../documents.ts";
import { isRefused, type Ruling } from "../ruling.ts";
import { homeOf, type Judge } from "./folders.ts";
import type { Merge } from "./merge.ts";

/** The head's later migrations go too, to follow the new one. Where each names the one before, all of its own do. */
export async function withRepair({ docket, files, base, touched }: Merge, { framework }: Judge, rulings: Ruling[]) {
  const { sequence, view } = docket;
  const objected = rulings.filter((ruling) => isRefused(ruling) || ruling.migration?.fault);
  const first = objected.find(isRefused) ?? objected[0];
  if (!first) return rulings;
  const isNew = (path: string) => !files.atFork.has(path);
  const hasLanded = ({ path, files: [file = path] }: Document) =>
    base.has(file) && !objected.some(({ document }) => document.path === path);
  const isLater = ({ number, path }: Document) =>
    compareNumbers(number, first.document.number) >= 0 &&
    !first.rivals.some((rival) => rival.isOwn && rival.path === path);
  const redone = documentsIn(sequence, touched.filter(isNew)).filter(
    (each) => !hasLanded(each) && (framework?.read || isLater(each)),
  );

  const records = touched.filter(isDrizzleRecord);
  const [fork] = await view.head.forks();
  const restored = records.filter((path) => !isNew(path));
  const way = {
    ...givingWay(view.head, files, [...redone.flatMap((each) => each.files), ...records.filter(isNew)]),
    restored: fork && restored.length > 0 ? { revision: fork, paths: restored } : undefined,
  };
  const home = homeOf(framework, sequence, [...files.present.keys()]);
  return rulings.map((ruling) =>
    objected.includes(ruling) && ruling.migration
      ? { ...ruling, givingWay: way, migration: { ...ruling.migration, home, redone } }
      : ruling,
  );
}
