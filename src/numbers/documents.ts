import { byText, groupBy } from "../core/collections.ts";
import { isMigrationTest, parseMigrationName } from "../core/migration-name.ts";
import { compareNumbers, type NumberedName, parseNumberedName } from "../core/numbered-name.ts";
import { childOf, isWithin, relativeTo } from "../core/paths.ts";

/** A file or folder directly in a sequence's folder. */
export interface EntryName {
  name: string;
  isFolder: boolean;
}

export interface FolderEntry extends EntryName {
  /** The repository paths of the files that it is or holds. */
  files: string[];
}

/** What has a number: one file, several that belong together, or a folder. */
export interface Document extends NumberedName {
  /** Its main file, or its folder. */
  path: string;
  /** Its name without extension, language or direction. Two documents at one number differ in this. */
  stem: string;
  files: string[];
  /** An image or the like with no text beside it. It is a document only while no real one has its number. */
  isAttachment: boolean;
}

/** Enough of a sequence to tell which names are its own. */
export interface Naming {
  dir: string;
  kind?: "adr" | "documents" | "migrations";
  /** What most of its names have before the number. */
  prefix: string;
  /** What its documents end in, where none of them is a text of a known kind or a folder: ".xml". */
  extension?: string | undefined;
}

const TEXT = /\.(md|mdx|markdown|rst|adoc|asciidoc|txt|org|tex|typ|sql|py|java|kt|go|rb|exs|[cm]?[jt]s)$/i;
const TEMPLATE =
  /^[-_. ]*((adr|madr|rfc|spec|decision|record|x{3,4}[-_]|n{3,4}[-_])[-_ ]?)*template([-_](bare|minimal|short|long))*(\.[\w.-]+)?$/i;

/** What an editor, a merge or a killed writer leaves beside a file. */
const LEFTOVER = /(\.(tmp|orig|rej|bak)|~)$/;

export const isProse = (name: string): boolean => /\.(md|mdx|markdown|rst|adoc|asciidoc|txt|org)$/i.test(name);

export const isTemplate = (name: string): boolean => TEMPLATE.test(parseNumberedName(name)?.rest ?? name);

export function entriesIn(dir: string, paths: Iterable<string>): FolderEntry[] {
  const inside = [...paths].filter((path) => path !== dir && isWithin(path, dir));
  return [...groupBy(inside, (path) => relativeTo(dir, path).split("/", 1)[0] ?? "")].map(([name, files]) => ({
    name,
    isFolder: files[0] !== childOf(dir, name),
    files,
  }));
}

/** The entry of `dir` that `path` is, or lies in. */
export function entryHolding(dir: string, path: string): EntryName | undefined {
  if (path === dir || !isWithin(path, dir)) return undefined;
  const [name = "", below] = relativeTo(dir, path).split("/", 2);
  return { name, isFolder: below !== undefined };
}

/** The number in an entry's name, if it could be a document's in some sequence. */
export function numberOf({ name, isFolder }: EntryName): NumberedName | undefined {
  const parsed = parseNumberedName(name);
  if (!parsed || TEMPLATE.test(parsed.rest) || LEFTOVER.test(name) || parsed.rest.startsWith("_squashed_"))
    return undefined;
  // A bare number is more often a year or a status code: 2024/, 404.html.
  const isBare = !/^[-_ ]/.test(parsed.rest) && parsed.prefix === "" && !parsed.written.startsWith("0");
  return isBare && (isFolder || !TEXT.test(name)) ? undefined : parsed;
}

export const hasAdrPrefix = (prefix: string): boolean => /(^|[-_ ])adr([-_ ]|$)/i.test(prefix);

/** `oauth2-notes.md` is not document 2: a prefix counts only where it says ADR or is the folder's habit. */
export function numberIn(naming: Naming, entry: EntryName): NumberedName | undefined {
  if (naming.kind === "migrations") {
    if (LEFTOVER.test(entry.name) || isMigrationTest(entry.name)) return undefined;
    const version = parseMigrationName(entry.name);
    if (version) return version;
  }
  const parsed = numberOf(entry);
  const prefix = parsed?.prefix.toLowerCase();
  const isFlyway = /^[vu]$/.test(prefix ?? "") && parsed?.rest.startsWith("__");
  return prefix === "" || isFlyway || hasAdrPrefix(prefix ?? "") || prefix === naming.prefix.toLowerCase()
    ? parsed
    : undefined;
}

const extensionOf = ({ name }: EntryName): string => /\.[^.]+$/.exec(name)?.[0].toLowerCase() ?? "";

export function usualExtensionOf(numbered: readonly EntryName[]): string | undefined {
  if (numbered.some(({ name, isFolder }) => isFolder || TEXT.test(name))) return undefined;
  return [...groupBy(numbered, extensionOf)].sort(([, one], [, other]) => other.length - one.length)[0]?.[0];
}

function stemOf({ kind }: Naming, { name, isFolder }: FolderEntry): string {
  if (isFolder) return name;
  const bare = name.replace(/\.[^.]+$/, "");
  const isUndoing = kind === "migrations" && name.endsWith(".sql");
  return (isUndoing ? bare.replace(/[-_.](up|down|undo|rollback)$|\.(un)?do(?=\.)/, "") : bare)
    .replace(/\.(up|down|[a-z]{2}([-_][A-Za-z]{2,4})?)$/, "")
    .replace(/^U(?=[\d._]+__)/, "V");
}

/** The documents among `paths`, in order. Beside a text, images and folders of its number are its companions. */
export function documentsIn(naming: Naming, paths: Iterable<string>): Document[] {
  const numbered = entriesIn(naming.dir, paths).flatMap((entry) => {
    const name = numberIn(naming, entry);
    return name ? [{ entry, name }] : [];
  });
  const documents = [...groupBy(numbered, ({ name }) => name.number).values()].flatMap((atNumber) => {
    const texts = atNumber.filter(
      ({ entry }) => !entry.isFolder && (TEXT.test(entry.name) || extensionOf(entry) === naming.extension),
    );
    const folders = atNumber.filter(({ entry }) => entry.isFolder);
    const isAttachment = texts.length + folders.length === 0;
    // "2_create_x.up.sql" and "2_drop_x.down.sql" are one.
    const [up, down] = ["up", "down"].map((way) => texts.find(({ entry }) => entry.name.includes(`.${way}.`)));
    const pair = texts.length === 2 && down ? up : undefined;
    const byStem = groupBy(texts.length > 0 ? texts : isAttachment ? atNumber : folders, (each) =>
      stemOf(naming, (pair ?? each).entry),
    );
    return [...byStem].slice(0, isAttachment ? 1 : undefined).flatMap(([stem, parts]): Document[] => {
      const [main] = pair ? [pair] : parts.sort((one, other) => one.entry.name.length - other.entry.name.length);
      const files = parts.flatMap(({ entry }) => entry.files);
      return main ? [{ ...main.name, path: childOf(naming.dir, main.entry.name), stem, files, isAttachment }] : [];
    });
  });
  return documents.sort(compareDocuments);
}

export const compareDocuments = (one: Document, other: Document): number =>
  one.value - other.value || compareNumbers(one.number, other.number) || byText(one.path, other.path);

/** A number as `names` write theirs, newest first. Only a leading zero shows padding: `12-x.md` may follow `9-x.md`. */
export function paddedLike(names: readonly NumberedName[], value: number | string): string {
  const padding = names.find(({ written }) => written.startsWith("0"))?.width ?? 1;
  return String(value).padStart(names[0] ? Math.min(names[0].width, padding) : 4, "0");
}

/** Unlike 0, which a first decision may have, this is never a document's own number. */
export const PLACEHOLDER = 9999;

/** What people write while a number is still to be given. */
export const isPlaceholder = ({ number }: Pick<NumberedName, "number">): boolean =>
  number === "0" || number === String(PLACEHOLDER);

/** The file that has a document's title: in a folder, its README or else its first text. */
export const textFileOf = ({ path, files }: Document): string =>
  files.find((file) => file === path || /\/(readme|index)\.\w+$/i.test(file)) ?? files.find(isProse) ?? path;
