import { groupBy } from "../core/collections.ts";
import { FLYWAY, isDated, type NumberedName } from "../core/numbered-name.ts";
import { nameOf } from "../core/paths.ts";
import { type Policy, ruleFor } from "../layer/policy.ts";
import { type EntryName, hasAdrPrefix, isProse, type Naming, numberOf, usualExtensionOf } from "./documents.ts";

/** A folder of numbered documents. */
export interface Sequence extends Naming {
  kind: "adr" | "documents" | "migrations";
  /** Numbers that the next one does not follow. */
  ignore: readonly number[];
  /** Whether its documents are named by date now, so that it is no sequence any more, unless they are migrations. */
  isByDate: boolean;
  /** Whether it is a sequence without anyone saying so. */
  isEvident: boolean;
  /** Whether only its looks say so: no rule names it, and it holds neither decisions nor migrations. */
  isGuessed: boolean;
}

export const isAdrFolderName = (dir: string): boolean =>
  /^[._]?(adrs?|((architectur(e|al)|arch|design|tech(nical)?)[-_ ])?decision(s|[-_ ](records?|logs?)))$/i.test(
    nameOf(dir),
  );

/** Other people's code, and test data that only looks like the real thing. */
export const isSample = (dir: string): boolean =>
  /(^|\/)(node_modules|vendor|third[-_]party|(__|\w+[-_])?fixtures(__)?|(__)?snapshots(__)?|testdata|(__|\w+-)?tests?(__)?)(\/|$)/i.test(
    dir,
  );

export const isProposalFolderName = (dir: string): boolean =>
  /^(specs?|rfcs?|rfds?|proposals?|features|designs?)$/i.test(nameOf(dir));

/** Reads a folder's habits from its files, and the policy's word on it. */
export function sequenceAt(
  dir: string,
  entries: readonly EntryName[],
  policy: Policy,
  { isAdrFolder = false, hasMigrations = false } = {},
): Sequence {
  const rule = ruleFor(policy, dir);
  const numbered = entries.flatMap((entry) => {
    const name = numberOf(entry);
    const isPrefixed = (prefix: string) =>
      hasAdrPrefix(prefix) || /^decision[-_ ]$/i.test(prefix) || FLYWAY.test(entry.name);
    return name && (name.prefix === "" || name.width >= 3 || isPrefixed(name.prefix)) ? [{ entry, name }] : [];
  });
  const [usual = []] = [...groupBy(numbered, ({ name }) => name.prefix.toLowerCase()).values()].sort(
    (one, other) => other.length - one.length,
  );
  const prefix = usual[0]?.name.prefix ?? "";
  const isAdr =
    isAdrFolder || isAdrFolderName(dir) || (hasAdrPrefix(prefix) && usual.some(({ entry }) => isProse(entry.name)));
  // A schema beside a decision is its attachment.
  const found =
    hasMigrations && !(isAdr && usual.some(({ entry }) => isProse(entry.name)))
      ? "migrations"
      : isAdr
        ? "adr"
        : "documents";
  const declared = rule?.kind === "none" || (rule?.kind === "documents" && isAdrFolder) ? undefined : rule?.kind;
  const kind = declared ?? found;
  const isByDate = entries.filter(({ name }) => isDated(name)).length > numbered.length;
  const isEvident = rule ? rule.kind !== "none" : hasMigrations || isAdr || looksLikeASequence(dir, entries, usual);
  return {
    dir,
    prefix,
    extension: usualExtensionOf(usual.map(({ entry }) => entry)),
    kind,
    ignore: rule?.ignore ?? [],
    isByDate,
    isEvident: isEvident && (!isByDate || kind === "migrations"),
    isGuessed: !rule && found === "documents",
  };
}

/** Chapters (`01-intro.md`), status pages (`404-not-found.md`) and test data are numbered too, and are no sequence. */
function looksLikeASequence(
  dir: string,
  entries: readonly EntryName[],
  usual: readonly { entry: EntryName; name: NumberedName }[],
): boolean {
  const documents = usual.filter(({ entry, name }) => name.width >= 3 && (entry.isFolder || isProse(entry.name)));
  if (isProposalFolderName(dir)) return documents.length > 0;
  const numbers = new Set(documents.map(({ name }) => name.number));
  const isPadded = documents.some(({ name }) => name.written.startsWith("0"));
  return isPadded && numbers.size * 2 >= documents.length && documents.length * 2 >= entries.length;
}

/** Whether a name takes part in the count that gives the next number. */
export const isCountedIn = ({ isByDate }: Sequence, { form }: NumberedName): boolean =>
  form === (isByDate ? "timestamp" : undefined);

export const categoryOf = ({ kind }: Sequence): string => (kind === "adr" ? "adr" : "number");
