import { byText, entryOf, unique } from "../../core/collections.ts";
import { fixedPart, foldersAbove, isGlob, nameOf, parentOf } from "../../core/paths.ts";
import type { CheckoutRow, Concern, Picture } from "../../status/picture.ts";

const MOST_COLUMNS = 12;

export interface Cell {
  files: number;
  isAnnounced: boolean;
  /** Most urgent first. */
  concerns: Concern[];
  /** A file of the first concern that lies in this cell. */
  path?: string;
}

export interface Grid {
  /** Each folder counts in the deepest of these that holds it. "" has the files at the root. */
  columns: string[];
  cellAt(holder: string, column: string): Cell | undefined;
}

/** A scope names a file, a folder or a glob, and need not exist yet. */
const folderOfScope = (scope: string): string =>
  !isGlob(scope) && /.\.\w+$/.test(nameOf(scope)) ? parentOf(scope) : fixedPart(scope);

export const scopeOf = ({ task, intents }: CheckoutRow): string[] => [
  ...(task?.scope ?? []),
  ...intents.flatMap(({ scope }) => scope),
];

export function gridOf({ checkouts, peers, concerns }: Picture): Grid {
  const changed = checkouts.flatMap(({ name, folders }) =>
    folders.map(({ path, files }) => ({ holder: name, folder: path, files })),
  );
  const announced = [...checkouts.map((row) => ({ name: row.name, scope: scopeOf(row) })), ...peers].flatMap(
    ({ name, scope }) => scope.map((each) => ({ holder: name, folder: folderOfScope(each) })),
  );
  const rows = new Set([...checkouts, ...peers].map(({ name }) => name));
  const contested = concerns.flatMap((concern) =>
    concern.files.flatMap(({ path, sides }) =>
      concern.holders
        .filter((holder) => rows.has(holder))
        .map((holder) => {
          // The same work, or a renamed file, may lie in another folder for each holder.
          const own = (concern.kind !== "number" && sides.find((side) => side.holder === holder)?.path) || path;
          return { concern, path, holder, folder: concern.kind === "overlap" ? folderOfScope(own) : parentOf(own) };
        }),
    ),
  );
  const columns = columnsFor(
    [...changed, ...announced, ...contested].map(({ folder }) => folder),
    contested.flatMap(({ concern, folder }) => (concern.urgent ? [folder] : [])),
  );
  const cells = new Map<string, Cell>();
  const cell = (holder: string, folder: string) =>
    entryOf(
      cells,
      `${holder}\0${columnOf(folder, columns)}`,
      (): Cell => ({ files: 0, isAnnounced: false, concerns: [] }),
    );
  for (const { holder, folder, files } of changed) cell(holder, folder).files += files;
  for (const { holder, folder } of announced) cell(holder, folder).isAnnounced = true;
  for (const { concern, path, holder, folder } of contested) {
    const here = cell(holder, folder);
    if (here.concerns.at(-1) !== concern) here.concerns.push(concern);
    here.path ??= path;
  }
  return { columns: [...columns].sort(byText), cellAt: (holder, column) => cells.get(`${holder}\0${column}`) };
}

const columnOf = (folder: string, columns: ReadonlySet<string>): string =>
  [...foldersAbove(folder), folder].findLast((each) => columns.has(each)) ?? "";

/** The top folders, and then as many deeper ones as fit: first the contested, then the busiest. */
function columnsFor(mentions: readonly string[], contested: readonly string[]): Set<string> {
  const weights = new Map<string, number>();
  for (const folder of mentions) {
    for (const each of [...foldersAbove(folder), folder]) weights.set(each, (weights.get(each) ?? 0) + 1);
  }
  const busiest = [...weights].sort(([one, a], [other, b]) => b - a || byText(one, other)).map(([folder]) => folder);
  const folders = unique(mentions);
  const chosen = new Set(busiest.filter((folder) => !folder.includes("/")));
  const inUse = () => new Set(folders.map((folder) => columnOf(folder, chosen)));
  for (const folder of unique([...contested, ...busiest])) {
    if (inUse().size >= MOST_COLUMNS) break;
    chosen.add(folder);
  }
  return inUse();
}
