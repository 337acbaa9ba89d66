// Migrations that name their parents form a graph, which must end in one head.

import { groupBy, unique } from "../../core/collections.ts";
import { excerpt } from "../../core/text.ts";
import type { Fault } from "./framework.ts";

export interface Revision {
  path: string;
  id: string;
  /** Undefined where the file could not be understood. */
  parents: readonly string[] | undefined;
  /** Names a line that is meant to have a head of its own. */
  labels?: readonly string[];
}

export function faultsOfGraph(revisions: readonly Revision[]): Fault[] {
  const byId = groupBy(revisions, ({ id }) => id);
  const links = revisions.flatMap((child) => unique(child.parents ?? []).map((parent) => ({ child, parent })));
  const children = groupBy(links, ({ parent }) => parent);
  const pathsOf = (some: readonly Revision[]) => some.map(({ path }) => path);
  const isHead = ({ id }: Revision) => !children.has(id);

  const doubled = [...byId].filter(([, alike]) => alike.length > 1);
  const orphans = links.filter(({ parent }) => !byId.has(parent));
  const lines = linesOf(
    revisions,
    (id) => (children.get(id) ?? []).map(({ child }) => child),
    (id) => byId.get(id)?.length ?? 0,
  );
  const circular = revisions.filter((revision) => !lines.has(revision));
  const heads = [...groupBy(revisions.filter(isHead), (head) => lines.get(head)?.join() ?? "")];
  return [
    ...revisions
      .filter(({ parents }) => !parents)
      .map(
        (each): Fault => ({
          kind: "unread",
          key: each.path,
          paths: [each.path],
          text: "its parents are not given as plain Python literals",
          isTolerated: !isHead(each),
        }),
      ),
    ...doubled.map(
      ([id, alike]): Fault => ({
        kind: "twice",
        key: id,
        paths: pathsOf(alike),
        text: `the revision ${excerpt(id)} twice`,
      }),
    ),
    ...orphans.map(
      ({ child: { path }, parent }): Fault => ({
        kind: "order",
        key: `${path} ${parent}`,
        paths: [path],
        text: `a parent that is not there (${excerpt(parent)})`,
      }),
    ),
    ...(circular.length > 0
      ? [
          {
            kind: "order" as const,
            key: "",
            paths: pathsOf(circular),
            text: "migrations that follow each other in a circle",
          },
        ]
      : []),
    ...heads.flatMap(([line, alike]): Fault[] => {
      const ids = heads.length > 1 ? { ids: alike.map(({ id }) => id) } : {};
      return alike.length > 1
        ? [{ kind: "heads", key: line, paths: pathsOf(alike), text: `${alike.length} heads`, ...ids }]
        : [];
    }),
  ];
}

/** The labels that each revision has or inherits. One in a circle, or after one, is never reached. */
function linesOf(
  revisions: readonly Revision[],
  childrenOf: (id: string) => Revision[],
  copiesOf: (id: string) => number,
): Map<Revision, string[]> {
  const awaitedBy = ({ parents = [] }: Revision) => unique(parents).reduce((sum, id) => sum + copiesOf(id), 0);
  const awaited = new Map(revisions.map((revision) => [revision, awaitedBy(revision)]));
  const inherited = new Map<Revision, string[]>();
  const lines = new Map<Revision, string[]>();
  const ready = revisions.filter((revision) => awaited.get(revision) === 0);
  for (const revision of ready) {
    const line = unique([...(inherited.get(revision) ?? []), ...(revision.labels ?? [])]).sort();
    lines.set(revision, line);
    for (const child of childrenOf(revision.id)) {
      inherited.set(child, [...(inherited.get(child) ?? []), ...line]);
      awaited.set(child, (awaited.get(child) ?? 0) - 1);
      if (awaited.get(child) === 0) ready.push(child);
    }
  }
  return lines;
}
