import * as z from "zod/mini";
import { groupBy } from "../../core/collections.ts";
import { childOf, nameOf } from "../../core/paths.ts";
import { type Parsed, parseRecord } from "../../system/records.ts";
import type { Fault, Framework, MigrationFolder } from "./framework.ts";

const recordSchema = () =>
  z.union([
    z.object({ entries: z.array(z.object({ idx: z.number(), when: z.number(), tag: z.string() })) }),
    z.object({ prevId: z.string() }),
  ]);

/** The journal, or a snapshot. `apart` has the first entry of each side, where both have added to the journal. */
type DrizzleRecord = Parsed<typeof recordSchema> & { apart?: string[] };

export const drizzle: Framework<DrizzleRecord> = {
  name: "Drizzle",
  files: /(^|\/)meta\/(_journal|\d+_snapshot)\.json$/,
  home: /(^|\/)drizzle\.config\.\w+$/,
  keysOn: "version",
  read: (text) => parseRecord(recordSchema, text),
  combine(ours, theirs) {
    const beyond = (one: DrizzleRecord, other: DrizzleRecord) => {
      const tags = new Set(entriesOf(other).map(({ tag }) => tag));
      return entriesOf(one).filter(({ tag }) => !tags.has(tag));
    };
    const [[own], [gained]] = [beyond(ours, theirs), beyond(theirs, ours)];
    return own && gained ? { ...theirs, apart: [own.tag, gained.tag] } : gained ? theirs : ours;
  },
  faultsIn,
  generate: () => ({ words: ["npx", "drizzle-kit", "generate"] }),
};

const entriesOf = (record: DrizzleRecord | undefined) => (record && "entries" in record ? record.entries : []);

function faultsIn({ dir, files, paths }: MigrationFolder<DrizzleRecord>): Fault[] {
  const journal = files.get(childOf(dir, "meta/_journal.json"));
  const entries = entriesOf(journal);
  const pathOf = (tag: string) => childOf(dir, `${tag}.sql`);
  const prefixOf = (path: string) => nameOf(path).split("_")[0];
  const byPrefix = new Map(paths.filter((path) => path.endsWith(".sql")).map((path) => [prefixOf(path), path]));
  const twice = <Item>(text: string, items: Item[], keyOf: (item: Item) => unknown, pathFor: (item: Item) => string) =>
    [...groupBy(items, keyOf)].flatMap(([key, alike]): Fault[] =>
      alike.length > 1 ? [{ kind: "twice", key: String(key), paths: alike.map(pathFor), text }] : [],
    );
  const snapshots = [...files].flatMap(([path, record]) => (record && "prevId" in record ? { path, ...record } : []));
  const unread = [...files].flatMap(([path, record]) => (record ? [] : path));
  return [
    ...unread.map(
      (path): Fault => ({
        kind: "unread",
        key: path,
        paths: [path],
        text: "it is not the JSON that drizzle-kit writes",
        isTolerated: !path.endsWith("_journal.json"),
      }),
    ),
    ...twice("a journal that both sides have added to", journal?.apart ?? [], () => "apart", pathOf),
    ...twice(
      "two journal entries of one index",
      entries,
      ({ idx }) => idx,
      ({ tag }) => pathOf(tag),
    ),
    ...twice(
      "two snapshots of one parent",
      snapshots,
      ({ prevId }) => prevId,
      ({ path }) => byPrefix.get(prefixOf(path)) ?? path,
    ),
    ...entries.flatMap(({ tag, when }, index): Fault[] => {
      const before = entries[index - 1];
      const text = "a journal entry that is dated too early, which a migrated database skips";
      return before && when <= before.when
        ? [{ kind: "late", key: tag, paths: [pathOf(tag), pathOf(before.tag)], text, isTolerated: true }]
        : [];
    }),
  ];
}
