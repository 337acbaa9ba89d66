// What a path alone says of a database migration. What a framework makes of it is in numbers/migrations/.

import { FLYWAY, isDated, type NumberedName, parseNumberedName, unpadded } from "./numbered-name.ts";
import { nameOf, parentOf } from "./paths.ts";

/** "20240105120000_x", and Diesel's "2024-01-05-120000_x". */
const TIMESTAMP = /^(\d{4}-\d\d-\d\d-\d{6}(?:-\d{4})?|[1-9]\d{7,})([-_.].*)?$/s;
const COUNTED = /^\d{1,7}[a-z]?[-_.]/;
/** "1.2.0.sql" and "01-02-2024-x.sql" are named after a release or a day, and neither is the first. */
const UNCOUNTED = /^(\d+\.\d|\d\d?[-_]\d\d?[-_](\d\d?|20\d\d)(?![\da-z]))/i;
/** Django loads no module that starts with one of these. */
const MODULE = /^[^_~.].*\.py$/s;

/** The version in the name of a migration's file or folder, where it is not read like any other document's number. */
export function parseMigrationName(name: string): NumberedName | undefined {
  const [, prefix, version, whole = "", ending = ""] = FLYWAY.exec(name) ?? [];
  if (prefix && version) {
    const number = unpadded(version).replace(/(\.0)+$/, "");
    const parts = { prefix, written: version, rest: ending, number, value: Number(whole), width: whole.length };
    return isDated(name) ? { ...parts, form: "timestamp" } : parts;
  }
  const [, written, rest = ""] = TIMESTAMP.exec(name) ?? [];
  if (written) {
    const number = written.replaceAll("-", "");
    return { prefix: "", written, rest, number, value: Number(number), width: number.length, form: "timestamp" };
  }
  const isCounted = COUNTED.test(name) && !isDated(name) && !name.includes("_squashed_");
  if (!UNCOUNTED.test(name) && (!MODULE.test(name) || isCounted)) return undefined;
  const stem = name.replace(/\.[a-z]+$/, "");
  return { prefix: "", written: stem, rest: name.slice(stem.length), number: stem, value: 0, width: 0, form: "name" };
}

const IS_FOR_MIGRATIONS = /(^|\/)(drizzle|(\w+[-_])?(migrations|migrate)|migration)(\/|$)/i;
const SOURCE = /\.(sql|py|go|rb|exs|[cm]?[jt]s)$/;
/** The frameworks of the other languages tell migrations apart by their whole name, so a timestamp is nobody's. */
const KEYED_BY_VERSION = /\.(sql|go|rb|exs)$/;
const ALEMBIC_ID = /^[0-9a-f]{12}_/;

export const isMigrationTest = (name: string): boolean => /(_test\.go|\.(test|spec|d)\.[cm]?[jt]s)$/.test(name);

/** Drizzle's journal, or its snapshot of one migration. */
export const isDrizzleRecord = (path: string): boolean => /(^|\/)meta\/(_journal|\d+_snapshot)\.json$/.test(path);

/** The folder of migrations that `path` belongs to, where its name leaves no doubt. */
export function migrationFolderOf(path: string): string | undefined {
  if (!/\.(sql|py|go|rb|exs|[cm]?[jt]s|json|java|kt|(up|down)\.\w+)$/i.test(path)) return undefined;
  const [name, dir] = [nameOf(path), parentOf(path)];
  if (isDrizzleRecord(path)) return parentOf(dir);
  if (FLYWAY.test(name)) return /\.(sql|java|kt)$/i.test(name) ? dir : undefined;
  if (isInItsOwnFolder(name, dir)) return parentOf(dir);
  const above = /^(.*(?:alembic|migrat)[^/]*\/versions)\/./is.exec(dir)?.[1];
  if (above && MODULE.test(name)) return above;
  if (nameOf(dir) === "versions" && MODULE.test(name))
    return /alembic|migrat/i.test(dir) || ALEMBIC_ID.test(name) || /^\d{3,}_/.test(name) ? dir : undefined;
  const isStamped = TIMESTAMP.test(name);
  if ((!isStamped && parseNumberedName(name)?.prefix !== "") || UNCOUNTED.test(name) || isMigrationTest(name))
    return undefined;
  if (/\.(up|down)\.\w+$/.test(name) || /^\d{4}_.*\.sql$/.test(name)) return dir;
  // Further down, "1-before.ts" is more often a sample.
  const isPlaced = IS_FOR_MIGRATIONS.test(/^\d{3}|\.(sql|py)$/.test(name) ? dir : nameOf(dir));
  return isPlaced && (isStamped ? KEYED_BY_VERSION : SOURCE).test(name) ? dir : undefined;
}

/** "002_orders/up.sql". */
function isInItsOwnFolder(name: string, dir: string): boolean {
  const folder = nameOf(dir);
  const isStamped = TIMESTAMP.test(folder);
  const isCounted = /^\d{1,7}[-_]/.test(folder) && !isDated(folder) && !UNCOUNTED.test(folder);
  if (!(isStamped || isCounted) || folder.endsWith(".orig")) return false;
  if (/^(up|down)\.sql$/.test(name)) return true;
  return !isStamped && /(^|\/)migrations$/i.test(parentOf(dir)) && SOURCE.test(name) && !COUNTED.test(name);
}

/** The same, or where only its neighbours can tell: Django and Alembic take a module of any name. */
export const possibleMigrationFolderOf = (path: string): string | undefined =>
  migrationFolderOf(path) ?? (/(^|\/)(migrations|versions)\/[^_~./][^/]*\.py$/.test(path) ? parentOf(path) : undefined);

export const isMigration = (path: string): boolean => migrationFolderOf(path) !== undefined;
