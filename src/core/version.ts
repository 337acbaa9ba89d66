/** Compares the first two parts of two versions, such as "2.9.1" and "2.39". */
export function isOlder(version: string, oldest: string): boolean {
  const [[major = 0, minor = 0] = [], [leastMajor = 0, leastMinor = 0] = []] = [version, oldest].map((each) =>
    each.split(".").map(Number),
  );
  return major < leastMajor || (major === leastMajor && minor < leastMinor);
}
