/** Pairs that are linked through a holder that they have in common, each circle in the order of its first pair. */
export function circlesOf<Pair>(pairs: readonly Pair[], holdersOf: (pair: Pair) => readonly string[]): Pair[][] {
  let circles: { holders: Set<string>; pairs: Pair[] }[] = [];
  for (const pair of pairs) {
    const [first, ...others] = circles.filter(({ holders }) => holdersOf(pair).some((name) => holders.has(name)));
    const circle = first ?? { holders: new Set(), pairs: [] };
    circle.pairs.push(...others.flatMap((other) => other.pairs), pair);
    for (const name of [...others.flatMap(({ holders }) => [...holders]), ...holdersOf(pair)]) circle.holders.add(name);
    circles = first ? circles.filter((each) => !others.includes(each)) : [...circles, circle];
  }
  return circles.map((circle) => circle.pairs);
}

/** Whether so many distinct pairs join each of so many holders with each other. */
export const isEachWithEach = (pairs: number, holders: number): boolean => pairs === (holders * (holders - 1)) / 2;
