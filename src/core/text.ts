// Control characters, line separators and the marks that reorder text: all can make a line lie about itself.

const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]+/gu;

export const oneLine = (text: string): string => text.replace(UNPRINTABLE, " ");

/** Several lines with no control characters but their line ends. */
export const printable = (text: string): string => text.split(/\r?\n/).map(oneLine).join("\n");

/** Text that someone else wrote, cut down to one short line. */
export function excerpt(text: string, length = 80): string {
  const letters = [...oneLine(text.slice(0, length * 4)).trim()];
  return letters.length > length ? `${letters.slice(0, length - 1).join("")}…` : letters.join("");
}

/** An excerpt in quotes that it cannot close, so that a reader or an agent sees it as data. */
export const quoted = (text: string, length?: number): string => JSON.stringify(excerpt(text, length));

/** One word of a POSIX shell command. */
export const shellWord = (text: string): string =>
  /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

export const count = (amount: number, one: string, many = `${one}s`): string =>
  `${amount} ${amount === 1 ? one : many}`;

/** "a, b, c and 4 more". */
export function listed(items: readonly string[], most = 3, separator = ", "): string {
  const shown = items.slice(0, most).join(separator);
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** The candidate that `word` is most likely a misspelling of. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  const distances = candidates.map((candidate) => editDistance(word.slice(0, 64).toLowerCase(), candidate));
  return candidates[distances.indexOf(Math.min(...distances))];
}

function editDistance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, column) => column);
  for (const [line, letter] of [...from].entries()) {
    const next = [line + 1];
    for (let column = 0; column < to.length; column++) {
      const replaced = (row[column] ?? 0) + (letter === to[column] ? 0 : 1);
      next.push(Math.min(replaced, (row[column + 1] ?? 0) + 1, (next[column] ?? 0) + 1));
    }
    row = next;
  }
  return row.at(-1) ?? 0;
}

export const lineEndOf = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");

export const withLineFeeds = (text: string): string => text.replace(/\r\n?/g, "\n");

/** "a and b", "a, b and c", "a, b, c and 4 more". */
export const together = (names: readonly string[]): string =>
  names.length > 4 ? listed(names) : [names.slice(0, -1).join(", "), ...names.slice(-1)].filter(Boolean).join(" and ");

/** Compares the first two parts of two versions, such as "2.9.1" and "2.39". */
export function isOlder(version: string, oldest: string): boolean {
  const [[major = 0, minor = 0] = [], [leastMajor = 0, leastMinor = 0] = []] = [version, oldest].map((each) =>
    each.split(".").map(Number),
  );
  return major < leastMajor || (major === leastMajor && minor < leastMinor);
}
