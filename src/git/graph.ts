import { entryOf, once, oncePerKey } from "../core/collections.ts";
import { listCommits, without } from "./commits.ts";
import { answerOf, type Place } from "./run.ts";

type Parents = Map<string, string[]>;

/** They go on a command line. */
const MOST_TIPS = 400;

/**
 * The commits that the base lacks, of every tip that it covers. It answers for those without running git again. What
 * one of `trunks` has counts as merged too.
 */
export class UnmergedGraph {
  readonly #place: Place;
  readonly #base: string;
  readonly #trunks: readonly string[];
  readonly #parents: Parents = new Map();
  readonly #times = new Map<string, number>();
  readonly #readings = new Map<string, Promise<void>>();
  readonly #baseHistory = once(() => this.#historyOf(this.#base, ...this.#trunks));

  constructor(place: Place, base: string, ...trunks: string[]) {
    this.#place = place;
    this.#base = base;
    this.#trunks = trunks;
  }

  /** Reads those of `tips` that no earlier call did, in one walk. */
  async cover(tips: readonly string[]): Promise<this> {
    const unread = tips.filter((tip) => !this.#parents.has(tip));
    await oncePerKey(this.#readings, unread, async (news) => {
      for (const { id, parents, time } of await listCommits(this.#place, [
        ...news,
        ...without([this.#base, ...this.#trunks]),
      ])) {
        this.#parents.set(id, parents);
        this.#times.set(id, time);
      }
    });
    return this;
  }

  /** When an unmerged commit was made, in milliseconds. */
  timeOf(commit: string | undefined): number | undefined {
    return this.#times.get(commit ?? "");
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

  /** The `most` of them that are nearest to the tips, merges aside. */
  latestOf(tips: readonly string[], most: number): string[] {
    const reached = new Set(tips);
    const latest: string[] = [];
    for (const commit of reached) {
      const parents = this.#parents.get(commit);
      if (parents && parents.length < 2 && latest.push(commit) === most) break;
      for (const parent of parents ?? []) reached.add(parent);
    }
    return latest;
  }

  /** The first commits of `known` that the history of `tip` reaches. */
  edgeOf(tip: string, known: ReadonlySet<string>): string[] {
    const reached = new Set([tip]);
    for (const commit of reached) {
      if (!known.has(commit)) for (const parent of this.#parents.get(commit) ?? []) reached.add(parent);
    }
    return [...reached].filter((commit) => known.has(commit));
  }

  /** What `git merge-base --all` gives for the base and a merge of `tips`. */
  async forksOf(...tips: string[]): Promise<string[]> {
    const edge = new Set(tips.filter((tip) => !this.#parents.has(tip)));
    for (const commit of this.commitsOf(tips)) {
      for (const parent of this.#parents.get(commit) ?? []) if (!this.#parents.has(parent)) edge.add(parent);
    }
    return edge.size > 1 ? (await this.#baseHistory()).independent([...edge]) : [...edge];
  }

  /** Those of `tips` that left the merged history at one of `commits`. */
  async forkedAt(tips: readonly string[], commits: readonly string[]): Promise<Set<string | undefined>> {
    const [wanted, found] = [new Set(commits), new Set<string>()];
    for (const tip of tips) if ((await this.forksOf(tip)).some((fork) => wanted.has(fork))) found.add(tip);
    return found;
  }

  hasMerges(tips: readonly string[]): boolean {
    return [...this.commitsOf(tips)].some((commit) => (this.#parents.get(commit)?.length ?? 0) > 1);
  }

  /** Whether `tip` shares no commit with the base, as a branch of built pages does. */
  isUnrelated(tip: string | undefined): boolean {
    const commits = this.commitsOf(tip ? [tip] : []);
    const staysWithin = (commit: string) => this.#parents.get(commit)?.every((parent) => commits.has(parent));
    return commits.size > 0 && [...commits].every(staysWithin);
  }

  /** For each of `tips`, how many commits the base has and it lacks. */
  async behind(tips: readonly string[]): Promise<Map<string, number>> {
    if (this.#trunks.length > 0) return (await new UnmergedGraph(this.#place, this.#base).cover(tips)).behind(tips);
    // What every tip has, none is behind by.
    const args = ["merge-base", "--octopus", this.#base, ...tips];
    const shared = tips.length <= MOST_TIPS ? await answerOf(this.#place, args) : undefined;
    const history = await (shared ? this.#historyOf(this.#base, `^${shared}`) : this.#baseHistory());
    const counts = new Map<string, number>();
    for (const tip of tips) counts.set(tip, history.countOutside(await this.forksOf(tip)));
    return counts;
  }

  async #historyOf(...revisions: string[]): Promise<BaseHistory> {
    const commits = await listCommits(this.#place, revisions, ["--topo-order"]);
    return new BaseHistory(new Map(commits.map(({ id, parents }) => [id, parents])));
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
