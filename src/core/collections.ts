export const unique = <Item>(items: Iterable<Item>): Item[] => [...new Set(items)];

/** The value at `key`, made and stored on first use. */
export function entryOf<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  if (!map.has(key)) map.set(key, make());
  return map.get(key) as Value;
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) entryOf(groups, keyOf(item), () => []).push(item);
  return groups;
}

/** The first item for each key, in order. */
export const uniqueBy = <Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[] =>
  [...groupBy(items, keyOf).values()].flatMap((group) => group.slice(0, 1));

export const bothWays = <Item>(one: Item, other: Item): [Item, Item][] => [
  [one, other],
  [other, one],
];

/** Orders by code unit, so the same on every machine. */
export const byText = (one: string, other: string): number => (one < other ? -1 : one > other ? 1 : 0);

/** Computes on the first call, and gives that same result ever after. */
export function once<Value>(compute: () => Value): () => Value {
  let result: { value: Value } | undefined;
  return () => {
    result ??= { value: compute() };
    return result.value;
  };
}

/** Begins `work` on all the `keys` that `begun` lacks, together, and waits for the work on every one of `keys`. */
export async function oncePerKey<Key, Result>(
  begun: Map<Key, Promise<Result>>,
  keys: readonly Key[],
  work: (news: Key[]) => Promise<Result>,
): Promise<void> {
  const news = unique(keys).filter((key) => !begun.has(key));
  if (news.length > 0) {
    const working = work(news);
    for (const key of news) begun.set(key, working);
  }
  await Promise.all(unique(keys.map((key) => begun.get(key))));
}

/** `Promise.all` over `items`, with at most `width` under way. */
export async function mapConcurrently<Item, Result>(
  items: readonly Item[],
  width: number,
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  const queue = items.entries();
  const worker = async () => {
    for (const [index, item] of queue) results[index] = await work(item);
  };
  await Promise.all(Array.from({ length: width }, worker));
  return results;
}

/** What lies at `path` in parsed JSON or YAML, whatever shape that turned out to have. */
export const valueAt = (data: unknown, path: readonly PropertyKey[]): unknown =>
  path.reduce<unknown>(
    (value, key) => (typeof value === "object" && value !== null ? Reflect.get(value, key) : undefined),
    data,
  );
