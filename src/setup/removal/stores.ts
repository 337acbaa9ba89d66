// What majordomus keeps in the git directory, and on the board's remote.

import { BOOKKEEPING, boardPath } from "../../board/folders.ts";
import { BOARD_REFS } from "../../board/snapshot.ts";
import { errorMessage, tolerating } from "../../core/problem.ts";
import { type Finding, info, warn } from "../../core/report.ts";
import { count, shellWord } from "../../core/text.ts";
import { readConfig, unsetLocalConfig } from "../../git/config.ts";
import { listRemoteRefs, RemoteUnreachable } from "../../git/message-refs.ts";
import { absolutePath, type Repository } from "../../git/repository.ts";
import { isCopy, ownPath } from "../../git/whereabouts.ts";
import { withBoardOfBase } from "../../holders/board-of-base.ts";
import { readListing } from "../../holders/listing.ts";
import { LAYER } from "../../layer/layout.ts";
import { openProject } from "../../project/project.ts";
import { entriesOf, exists } from "../../system/read.ts";
import { pruneEmptyFolders, removeFolder } from "../../system/write.ts";
import { restoreState } from "../../tasks/spare.ts";
import { shownFile } from "../../wiring/edit.ts";
import { keptFile, type Removal } from "./removal.ts";

// Only what is named here is deleted, so a part that a later release adds is listed.
const OF_A_CHECKOUT = ["spare", "agents", "pulse", "homes", "checkout-id"];
const CACHE = "cache";
const OF_WIRING = ["wired", "bin"];

const WRITTEN: Record<string, string> = {
  handovers: "holds the handovers that were shared",
  attempts: "holds the handovers of tasks that failed",
  backups: "holds what migrate copied",
};

export const hasOwnStore = (gitDir: string): boolean => OF_A_CHECKOUT.some((name) => exists(ownPath(gitDir, name)));

export async function localStores(repo: Repository): Promise<Removal> {
  const { gitDir, commonDir } = repo;
  const own = isCopy(repo) ? [] : OF_A_CHECKOUT.map((name) => ownPath(gitDir, name));
  const board = BOOKKEEPING.map((name) => ownPath(commonDir, name));
  const cache = ownPath(commonDir, CACHE);
  const marks = [...(await readConfig(repo)).keys()].filter((key) => /^branch\..+\.majordomus$/.test(key));
  const written = entriesOf(ownPath(commonDir)).filter(
    ({ name }) =>
      ![...OF_A_CHECKOUT, ...BOOKKEEPING, CACHE, ...OF_WIRING].includes(name) &&
      (!WRITTEN[name] || entriesOf(ownPath(commonDir, name)).length > 0),
  );
  const local = absolutePath(repo, LAYER.local);
  const hasSpare = own.length > 0 && repo.hasCheckout && entriesOf(ownPath(gitDir, "spare")).length > 0;
  const present = (paths: string[], what: string) =>
    paths.filter(exists).map((path) => ({ name: shownFile(repo, path), what }));
  return {
    removed: [
      ...present(board, "the board"),
      ...present([cache], "the cache"),
      ...present(own, "this checkout's bookkeeping"),
      ...marks.map((name) => ({ name })),
    ],
    kept: [
      ...(hasSpare || exists(local) ? [keptFile(repo, local, "holds this checkout's tasks, notes and handovers")] : []),
      ...written.map(({ name }) => keptFile(repo, ownPath(commonDir, name), WRITTEN[name] ?? "is not known here")),
    ],
    async apply() {
      // After `git clean -x`, the spare is the only copy.
      if (hasSpare) restoreState(repo);
      for (const key of marks) await unsetLocalConfig(repo, key);
      for (const path of [...own, ...board, cache]) removeFolder(path);
      for (const name of [...Object.keys(WRITTEN), ...OF_WIRING])
        pruneEmptyFolders(ownPath(commonDir, name), commonDir);
      pruneEmptyFolders(ownPath(gitDir), gitDir);
    },
  };
}

/** Other clones may still be using them, so they are only listed. */
export async function remoteRefs(repo: Repository, offline: boolean): Promise<{ refs: string[]; kept: Finding[] }> {
  const remote = await boardRemoteOf(repo);
  if (remote === undefined) return { refs: [], kept: [] };
  const push = `git push --no-verify ${shellWord(remote)}`;
  const removeAll = `${push} --prune '${BOARD_REFS}*:${BOARD_REFS}*'`;
  const unasked = (why: string) => ({
    refs: [],
    kept: [warn("remote", remote, `may hold refs under ${BOARD_REFS}, but ${why}`, removeAll)],
  });
  if (offline) return unasked("was not asked");
  try {
    const refs = [...(await listRemoteRefs(repo, remote, BOARD_REFS)).keys()];
    const all = info(
      "remote",
      remote,
      `holds ${count(refs.length, "ref")} of the board that all clones share`,
      removeAll,
    );
    const each = refs.map((ref) => info("remote", ref, `is on ${remote}`, `${push} --delete ${shellWord(ref)}`));
    return { refs, kept: refs.length > 1 ? [all, ...each] : each };
  } catch (error) {
    if (error instanceof RemoteUnreachable) return unasked(`could not be asked: ${errorMessage(error)}`);
    throw error;
  }
}

/** Where the policy is gone or invalid, a board that was ever shared is most likely on the default remote. */
async function boardRemoteOf(repo: Repository): Promise<string | undefined> {
  const listing = await readListing(repo);
  const named = await tolerating(
    async () => (await withBoardOfBase(await openProject(repo), listing)).board.remote,
    () => undefined,
  );
  return named ?? (exists(boardPath(repo, "clone-id")) ? listing.remote : undefined);
}
