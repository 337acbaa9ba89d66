import { folded } from "../../core/paths.ts";
import { type CheckoutRow, doingOf, type Picture } from "../../status/picture.ts";
import { scopeOf } from "./grid.ts";

/** The picture with only the rows that have each word of `filter` somewhere. */
export function filtered(picture: Picture, filter: string): Picture {
  const words = folded(filter).split(/\s+/).filter(Boolean);
  const hasAll = (texts: readonly string[]) => words.every((word) => texts.some((text) => folded(text).includes(word)));
  const textsOf = (row: CheckoutRow) => [
    ...[row.name, row.path.replace(/.*[\\/]/, ""), doingOf(row)],
    ...[row.agents, row.issues, scopeOf(row), row.folders.map(({ path }) => path)].flat(),
  ];
  return {
    ...picture,
    checkouts: picture.checkouts.filter((row) => hasAll(textsOf(row))),
    peers: picture.peers.filter(({ name, intent, scope }) => hasAll([name, intent, ...scope])),
  };
}
