import { entryOf, once, unique } from "../core/collections.ts";
import { answerOf, asLines, git, linesOf, type Place } from "./run.ts";

type Parents = Map<string, string[]>;

async function readParents(place: Place, revisions: readonly string[], ...flags: string[]): Promise<Parents> {
  const output = await git(place, ["rev-list", "--parents", ...flags, "--stdin"], { input: asLines(revisions) });
  const parents: Parents = new Map();
  for (const line of linesOf(output)) {
    const ids = line.split(" ");
    parents.set(ids.shift() ?? "", ids);
  }
  return parents;
}

/** They go on a command line. */
const MOST_TIPS = 400;

/** Every commit that some tip has and the base lacks. It answers for any number of tips without running git again. */
export class UnmergedGraph {
  readonly #parents: Parents;
  readonly #baseHistory: () => Promise<BaseHistory>;
  readonly #recentHistory: () => Promise<BaseHistory>;

  private constructor(place: Place, base: string, tips: readonly string[], parents: Parents) {
    const historyOf = async (...revisions: string[]) =>
      new BaseHistory(await readParents(place, revisions, "--topo-order"));
    this.#parents = parents;
    this.#baseHistory = once(() => historyOf(base));
    // What every tip has, none is behind by.
    this.#recentHistory = once(async () => {
      const shared =
        tips.length <= MOST_TIPS ? await answerOf(place, ["merge-base", "--octopus", base, ...tips]) : undefined;
      return shared ? historyOf(base, `^${shared}`) : this.#baseHistory();
    });
  }

  static async read(place: Place, base: string, tips: readonly string[]): Promise<UnmergedGraph> {
    const parents = await readParents(place, [...unique(tips), `^${base}`]);
    return new UnmergedGraph(place, base, unique(tips), parents);
  }

  isUnmerged(commit: string | undefined): commit is string {
    return commit !== undefined && this.#parents.has(commit);
  }

  /** The unmerged commits in the history of `tips`. */
  commitsOf(tips: readonly string[]): Set<string> {
    const commits = new Set(tips.filter((tip) => this.#parents.has(tip)));
    for (const commit of commits) {
      for (const parent of this.#parents.get(commit) ?? []) if (this.#parents.has(parent)) commits.add(parent);
    }
    return commits;
  }

  /** The first commits of `known` that the history of `tip` reaches. */
  edgeOf(tip: string, known: ReadonlySet<string>): string[] {
    const reached = new Set([tip]);
    for (const commit of reached) {
      if (!known.has(commit)) for (const parent of this.#parents.get(commit) ?? []) reached.add(parent);
    }
    return [...reached].filter((commit) => known.has(commit));
  }

  /** What `git merge-base --all` gives for the base and `tip`. */
  async forksOf(tip: string): Promise<string[]> {
    if (!this.#parents.has(tip)) return [tip];
    const edge = new Set<string>();
    for (const commit of this.commitsOf([tip])) {
      for (const parent of this.#parents.get(commit) ?? []) if (!this.#parents.has(parent)) edge.add(parent);
    }
    return edge.size > 1 ? (await this.#baseHistory()).independent([...edge]) : [...edge];
  }

  /** How many commits the base has and `tip` lacks. */
  async behind(tip: string): Promise<number> {
    return (await this.#recentHistory()).countOutside(await this.forksOf(tip));
  }
}

/** The base's commits by position, every child before its parents, so that one forward pass visits all ancestors. */
class BaseHistory {
  readonly #positions: Map<string, number>;
  readonly #parents: number[][];
  readonly #counts = new Map<string, number>();

  constructor(history: Parents) {
    this.#positions = new Map([...history.keys()].map((commit, position) => [commit, position]));
    this.#parents = [...history.values()].map((parents) => parents.map((parent) => this.#positionOf(parent)));
  }

  /** Those of `commits` that are no ancestor of another. */
  independent(commits: readonly string[]): string[] {
    const positions = commits.map((commit) => this.#positionOf(commit));
    const isAncestor = this.#ancestorsOf(positions, Math.max(...positions));
    return commits.filter((commit) => !isAncestor[this.#positionOf(commit)]);
  }

  countOutside(commits: readonly string[]): number {
    return entryOf(this.#counts, commits.join(), () => {
      const positions = commits.map((commit) => this.#positionOf(commit));
      const reached = this.#ancestorsOf(positions, this.#parents.length);
      for (const position of positions) reached[position] = 1;
      return reached.reduce((outside, isReached) => outside - isReached, reached.length);
    });
  }

  /** A commit that is older than all that were read lies past the end, where marking it does nothing. */
  #positionOf(commit: string): number {
    return this.#positions.get(commit) ?? this.#positions.size;
  }

  #ancestorsOf(positions: readonly number[], end: number): Uint8Array {
    const isAncestor = new Uint8Array(this.#parents.length);
    const markParents = (position: number) => {
      for (const parent of this.#parents[position] ?? []) isAncestor[parent] = 1;
    };
    positions.forEach(markParents);
    for (let position = Math.min(...positions); position < end; position++)
      if (isAncestor[position]) markParents(position);
    return isAncestor;
  }
}
