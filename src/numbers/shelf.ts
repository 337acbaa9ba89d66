import { join } from "node:path";
import type { Claimant } from "../board/reservations.ts";
import { begun, once } from "../core/collections.ts";
import { folded, isWithin, nameOf, shownPath } from "../core/paths.ts";
import { misuse } from "../core/problem.ts";
import { filesInCommit, visiblePaths } from "../git/trees.ts";
import { requireOutsideSubmodules } from "../git/typed-paths.ts";
import { type Base, chosenBase } from "../holders/base.ts";
import { type Clone, claimantIn, readClone, requireWholeHistory } from "../holders/clone.ts";
import type { Project } from "../project/project.ts";
import { entriesOf, entryAt, spelledAsOnDisk } from "../system/read.ts";
import { type Document, documentsIn } from "./documents.ts";
import { conventionalAdrFolder, DEFAULT_ADR_FOLDER, declaredAdrFolder } from "./folders.ts";
import { type HeldName, namesEverIn } from "./history.ts";
import { requireNumbered, type Sequence, sequenceAt } from "./sequence.ts";

/** Which sequence a command means: a folder, or the repository's ADR folder. */
export interface SequenceChoice {
  dir?: string | undefined;
  /** Set by the `adr` commands, whatever the folder is called. */
  isAdrFolder?: boolean;
  base?: string | undefined;
  /** Starts the walk of history, a survey's longest step, as soon as the folder is known. */
  forSurvey?: boolean;
}

/** One sequence as this checkout and the base have it. Unlike a check, giving out numbers needs no base. */
export interface Shelf extends Project {
  clone: Clone;
  base: Base | undefined;
  sequence: Sequence;
  here: Document[];
  inBase: Document[];
  claimant: Claimant;
  history(): Promise<HeldName[]>;
}

export async function openShelf(project: Project, choice: SequenceChoice, known?: Clone): Promise<Shelf> {
  const { repo, policy } = project;
  requireWholeHistory(repo);
  const declared = choice.dir === undefined ? declaredAdrFolder(project) : spelledAsOnDisk(repo.root, choice.dir);
  if (declared && entryAt(join(repo.root, declared))?.isFile())
    throw misuse(shownPath(declared), "is a file", "name the folder that holds it");
  if (declared) requireOutsideSubmodules(repo, declared);
  const refs = readRefsAndBase(project, choice, known);
  const visible = Promise.resolve(repo.hasCheckout ? visiblePaths(repo, [declared ?? ""]) : []);
  const pathsInBase = async (dir: string) => {
    const { base } = await refs;
    return base ? (await filesInCommit(repo, base.commit, [dir])).map(({ path }) => path) : [];
  };
  const folder = visible.then(
    async (paths) =>
      declared ??
      conventionalAdrFolder(paths, policy) ??
      conventionalAdrFolder(await pathsInBase(""), policy) ??
      DEFAULT_ADR_FOLDER,
  );
  const history = once(() => namesEverIn(repo, folder));
  if (choice.forSurvey) begun(history());

  const [{ clone, base }, dir, basePaths] = await Promise.all([refs, folder, folder.then(pathsInBase)]);
  const paths = (await visible).filter((path) => isWithin(path, dir));
  const isAdrFolder = choice.isAdrFolder || choice.dir === undefined || dir === declaredAdrFolder(project);
  const sequence = requireNumbered(sequenceAt(dir, new Set([...paths, ...basePaths]), policy, { isAdrFolder }));
  const onDisk = new Set(entriesOf(join(repo.root, dir)).map(({ name }) => folded(name)));
  return {
    repo,
    policy,
    clone,
    base,
    sequence,
    here: documentsIn(sequence, paths).filter(({ path }) => onDisk.has(folded(nameOf(path)))),
    inBase: documentsIn(sequence, basePaths),
    claimant: claimantIn(repo, clone, clone.here?.branch, base),
    history,
  };
}

async function readRefsAndBase({ repo, policy }: Project, choice: SequenceChoice, known: Clone | undefined) {
  const clone = known ?? (await readClone(repo));
  return { clone, base: await chosenBase(repo, clone, choice.base ?? policy.base) };
}
