import { groupBy } from "../core/collections.ts";
import { isDated, isMigration, type NumberedName } from "../core/numbered-name.ts";
import { childOf, nameOf } from "../core/paths.ts";
import { type Policy, ruleFor } from "../layer/policy.ts";
import { type EntryName, hasAdrPrefix, isProse, type Naming, numberOf, usualExtensionOf } from "./documents.ts";

/** A folder of numbered documents. */
export interface Sequence extends Naming {
  kind: "adr" | "documents" | "migrations";
  /** Numbers that the next one does not follow. */
  ignore: readonly number[];
  /** Whether its documents are named by date now, so that it is no sequence any more. */
  isByDate: boolean;
  /** Whether it is a sequence without anyone saying so. */
  isEvident: boolean;
  /** Whether only its looks say so: no rule names it, and it holds neither decisions nor migrations. */
  isGuessed: boolean;
}

export const isAdrFolderName = (dir: string): boolean => /^(adrs?|(architecture[-_])?decisions)$/i.test(nameOf(dir));

export const isProposalFolderName = (dir: string): boolean =>
  /^(specs?|rfcs?|rfds?|proposals?|features|designs?)$/i.test(nameOf(dir));

/** Reads a folder's habits from its files, and the policy's word on it. */
export function sequenceAt(
  dir: string,
  entries: readonly EntryName[],
  policy: Policy,
  { isAdrFolder = false } = {},
): Sequence {
  const rule = ruleFor(policy, dir);
  const numbered = entries.flatMap((entry) => {
    const name = numberOf(entry);
    return name && (name.prefix === "" || name.width >= 3 || hasAdrPrefix(name.prefix) || isMigration(entry.name))
      ? [{ entry, name }]
      : [];
  });
  const [usual = []] = [...groupBy(numbered, ({ name }) => name.prefix.toLowerCase()).values()].sort(
    (one, other) => other.length - one.length,
  );
  const prefix = usual[0]?.name.prefix ?? "";
  const hasMigrations = usual.some(
    ({ entry }) => !entry.isFolder && isMigration(childOf(dir, entry.name)) && !entry.name.endsWith(".json"),
  );
  const isAdr =
    isAdrFolder || isAdrFolderName(dir) || (hasAdrPrefix(prefix) && usual.some(({ entry }) => isProse(entry.name)));
  const found = hasMigrations ? "migrations" : isAdr ? "adr" : "documents";
  const isByDate = entries.filter(({ name }) => isDated(name)).length > numbered.length;
  const isEvident = rule ? rule.kind !== "none" : hasMigrations || isAdr || looksLikeASequence(dir, entries, usual);
  return {
    dir,
    prefix,
    extension: usualExtensionOf(usual.map(({ entry }) => entry)),
    kind: rule?.kind && rule.kind !== "none" ? rule.kind : found,
    ignore: rule?.ignore ?? [],
    isByDate,
    isEvident: isEvident && !isByDate,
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

export const categoryOf = ({ kind }: Sequence): string => (kind === "adr" ? "adr" : "number");
