// May a checkout whose work has landed be removed? `git worktree remove` deletes ignored files without a word.

import { join } from "node:path";
import { type Peer, recencyIn } from "../board/entries.ts";
import { byText, groupBy, unique } from "../core/collections.ts";
import { LIMITS } from "../core/limits.ts";
import { childOf, isWithin, nameOf } from "../core/paths.ts";
import { tolerating } from "../core/problem.ts";
import { listed, shellWord } from "../core/text.ts";
import { type Checkout, lastMoveOf } from "../git/checkouts.ts";
import { readMoves } from "../git/reflog.ts";
import { pathInside } from "../git/repository.ts";
import { unseenIn } from "../git/unseen.ts";
import type { Clone } from "../holders/clone.ts";
import { LAYER } from "../layer/layout.ts";
import { mapOnCores } from "../system/process.ts";
import { entriesOf, entryAt, exists, readBytes } from "../system/read.ts";
import { activeSessionsIn } from "../tasks/session/sessions.ts";
import { ownTaskIfAny } from "../tasks/task/record.ts";
import type { CheckoutWork } from "./checkouts.ts";
import type { Concern } from "./picture.ts";

/** One concern for each of `landed` that is a linked worktree, and has not begun its next job or asked anything. */
export async function landedConcerns(
  clone: Clone,
  landed: Iterable<CheckoutWork>,
  peers: readonly Peer[],
  questions: readonly Concern[],
): Promise<Concern[]> {
  const idle = [...landed].filter(
    ({ name, checkout }) =>
      checkout.gitDir !== clone.repo.commonDir &&
      (checkout.gitDir || checkout.absence === "gone") &&
      !hasNextJob(checkout, peers) &&
      !questions.some(({ holders }) => holders.includes(name)),
  );
  const done = (await withoutNewcomers(clone, idle)).sort((one, other) => byText(one.name, other.name));
  return mapOnCores(done, async (work): Promise<Concern> => {
    const { name, checkout } = work;
    const obstacle = await tolerating(
      () => obstacleIn(clone, work),
      ({ message }): Obstacle => [`it could not be read: ${message}`, "look at it yourself"],
    );
    return {
      kind: "landed",
      urgent: false,
      subject: name,
      message: `has landed in ${clone.base.name}, ${obstacle ? `but ${obstacle[0]}` : "and holds nothing else"}`,
      remedy: obstacle?.[1] ?? `git worktree remove ${shellWord(checkout.root)}`,
      holders: [name],
      files: [],
    };
  });
}

/** A task or an announcement from before the last commit is about the work that has landed. */
function hasNextJob(checkout: Checkout, peers: readonly Peer[]): boolean {
  const announced = peers.flatMap(({ entry, file }) => (file && entry.checkout === checkout.root ? entry : []));
  const begun = [ownTaskIfAny(checkout.root)?.started_at, ...announced.map((entry) => entry.announced_at)];
  return begun.some((time) => time && Date.parse(time) > lastMoveOf(checkout));
}

/** A branch that was started from another, and has no commit of its own yet, has its work ahead of it. */
async function withoutNewcomers({ repo }: Clone, works: readonly CheckoutWork[]): Promise<CheckoutWork[]> {
  const refOf = ({ checkout: { branch } }: CheckoutWork) => (branch ? `refs/heads/${branch}` : []);
  const logs = groupBy(await readMoves(repo, works.flatMap(refOf)), ({ ref }) => ref);
  return works.filter(({ checkout: { branch } }) => {
    const moves = logs.get(`refs/heads/${branch}`) ?? [];
    const isStacked = moves.some(({ kind, action }) => kind === "created" && !action.endsWith(`/${branch}`));
    return !isStacked || moves.some(({ kind }) => kind === "made");
  });
}

type Obstacle = [what: string, remedy: string];

async function obstacleIn(clone: Clone, { checkout, changes }: CheckoutWork): Promise<Obstacle | undefined> {
  const { root, gitDir } = checkout;
  // A folder that is not where git lists it may have been moved, or lie on a disk that is not mounted.
  if (!gitDir) return ["its folder is gone", "if it was deleted: git worktree prune"];
  const inBase = await clone.baseFiles();
  if (changes.length > 0 && changes.every(({ path, before }) => inBase.get(path) === before))
    return ["was reverted there", "mend it and land it again, or remove the checkout yourself"];
  if (exists(join(gitDir, "locked")))
    return ["it is locked", `if it is not needed any more: git worktree unlock ${shellWord(root)}`];
  if (activeSessionsIn(checkout, recencyIn(clone)).length > 0)
    return ["an agent's session is open there", "end that session first"];
  if (exists(join(gitDir, "modules")))
    return ["it has submodules of its own", "push what they hold, then remove it yourself"];

  const { checkouts } = clone.listing;
  const nested = checkouts.flatMap((other) => pathInside(root, other.root) || []);
  const main = checkouts.find((each) => each.gitDir === clone.repo.commonDir)?.root;
  const { untracked, overlooked } = await unseenIn(checkout);
  const held = unique([...nested, ...untracked.filter((path) => !isReplaceable(root, main, path)), ...overlooked]);
  return held.length > 0
    ? [`it holds ${listed(held)}, which git does not keep`, "move or delete that first"]
    : undefined;
}

/** What a build, a package manager or a test run makes again. */
const REBUILT = {
  folder:
    /^(node_modules|dist|build|target|coverage|__pycache__|\.?venv|\.(next|nuxt|turbo|svelte-kit|gradle|tox|cache|\w+_cache)|.*\.egg-info)$/,
  file: /^(\.(DS_Store|eslintcache|coverage)|.*\.(pyc|tsbuildinfo))$/,
};

/** Built pages are published from a clone in such a folder, and a package is worked on in one. */
const holdsRepository = (folder: string, depth = 2): boolean =>
  exists(join(folder, ".git")) ||
  (depth > 0 &&
    entriesOf(folder).some((entry) => entry.isDirectory() && holdsRepository(join(folder, entry.name), depth - 1)));

/** The records of the work that has landed, and husky's own hooks. */
const OF_TOOLS = [LAYER.state, `${LAYER.local}/.gitignore`, ".husky/_"];

/** Whether nothing is lost with an ignored path. A copy of the main checkout's file, such as `.env`, is still there. */
function isReplaceable(root: string, main: string | undefined, path: string): boolean {
  const entry = entryAt(join(root, path));
  if (!entry || entry.isSymbolicLink() || OF_TOOLS.some((each) => isWithin(path, each))) return true;
  if (entry.isDirectory()) {
    if (REBUILT.folder.test(nameOf(path))) return !holdsRepository(join(root, path));
    return entriesOf(join(root, path)).every(({ name }) => isReplaceable(root, main, childOf(path, name)));
  }
  if (REBUILT.file.test(nameOf(path))) return true;
  if (!main || entry.size > LIMITS.file || entryAt(join(main, path))?.size !== entry.size) return false;
  const [ours, kept] = [root, main].map((folder) => readBytes(join(folder, path)));
  return !!ours && !!kept?.equals(ours);
}
