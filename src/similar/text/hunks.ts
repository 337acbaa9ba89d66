// Where two versions of a text differ. It takes time in step with their length, and needs no git and no settings.

export interface Hunk {
  removed: string[];
  added: string[];
  /** The earlier version's lines that it covers, the end excluded. */
  start: number;
  end: number;
}

const HAS_WORD = /[\w\u00c0-\uffff]/;
const UNDERLINE = /^([=~^"-])\1{2,}\s*$/;

/** Blank lines and lone brackets say nothing, and would only mislead the comparison. */
export function wordyLines(content: string): string[] {
  const lines: string[] = [];
  let isAfterWords = false;
  for (const line of content.split(content.includes("\r") ? /\r\n?|\n/ : "\n")) {
    const hasWord = HAS_WORD.test(line);
    if (hasWord) lines.push(line);
    // An underlined heading reads as the other kind.
    else if (isAfterWords && UNDERLINE.test(line)) lines.push(`## ${lines.pop()}`);
    isAfterWords = hasWord;
  }
  return lines;
}

/** A line without what a formatter would change in it. */
export const squeezed = (line: string): string => line.replace(/[\s'"`;,]+/g, "");

/** A line is removed or added when one version has more of it than the other, so one that only moved is neither. */
export function hunksBetween(before: readonly string[], after: readonly string[]): Hunk[] {
  let [start, oldEnd, newEnd] = [0, before.length, after.length];
  while (start < oldEnd && before[start] === after[start]) start++;
  while (Math.min(oldEnd, newEnd) > start && before[oldEnd - 1] === after[newEnd - 1])
    [oldEnd, newEnd] = [oldEnd - 1, newEnd - 1];

  const surplus = new Map<string, number>();
  const count = (line: string, by: number) => surplus.set(line, (surplus.get(line) ?? 0) + by);
  for (const line of before.slice(start, oldEnd)) count(line, 1);
  for (const line of after.slice(start, newEnd)) count(line, -1);

  const hunks: Hunk[] = [];
  let open: Hunk | undefined;
  for (let [old, now] = [start, start]; old < oldEnd || now < newEnd; ) {
    const one = old < oldEnd ? before[old] : undefined;
    const other = now < newEnd ? after[now] : undefined;
    const isRemoved = one !== undefined && one !== other && (surplus.get(one) ?? 0) > 0;
    const isAdded = other !== undefined && one !== other && (surplus.get(other) ?? 0) < 0;
    if (!isRemoved && !isAdded) {
      open = undefined;
      old = Math.min(old + 1, oldEnd);
      now++;
      continue;
    }
    if (!open) {
      open = { removed: [], added: [], start: old, end: old };
      hunks.push(open);
    }
    if (isRemoved) {
      open.removed.push(one);
      count(one, -1);
      open.end = ++old;
    } else if (isAdded) {
      open.added.push(other);
      count(other, 1);
      now++;
    }
  }
  return hunks;
}

/** Whether `version` has nearly all the lines that a change brings or, if it brings none, lacks those that it removes. */
export function hasChange(version: readonly string[], before: readonly string[], after: readonly string[]): boolean {
  const [old, now, has] = [new Set(before), new Set(after), new Set(version)];
  const brought = after.filter((line) => !old.has(line));
  const telling = brought.length > 0 ? brought : before.filter((line) => !now.has(line));
  return telling.filter((line) => has.has(line) === brought.length > 0).length > 0.8 * telling.length;
}

const unwrapped = (lines: readonly string[]): string => squeezed(lines.join("")).replace(/[(){}[\]]/g, "");

/** What is left of a hunk once layout is set aside: nothing, if it only breaks or brackets the same text otherwise. */
export function beyondLayout(hunk: Hunk): Hunk[] {
  if (unwrapped(hunk.removed) === unwrapped(hunk.added)) return [];
  const without = (lines: readonly string[], others: readonly string[]) => {
    const known = new Set(others.map(squeezed));
    return known.size === 0 ? [...lines] : lines.filter((line) => !known.has(squeezed(line)));
  };
  const [removed, added] = [without(hunk.removed, hunk.added), without(hunk.added, hunk.removed)];
  return removed.length + added.length > 0 ? [{ ...hunk, removed, added }] : [];
}
