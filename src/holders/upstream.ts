// A fork's default branch is seldom brought up to date. Work that starts from the project's own is not to answer for
// all that the project has merged since.

import { mapConcurrently } from "../core/collections.ts";
import { remotesIn } from "../git/config.ts";
import { readMoves } from "../git/reflog.ts";
import { mergeBases, resolveCommit } from "../git/refs.ts";
import type { Repository } from "../git/repository.ts";
import { type Base, defaultsOn, firstBranch } from "./base.ts";
import { cachedByIds, type Listing } from "./listing.ts";

/** The same branch of another remote, if `head` was started from a part of it that `base` lacks. */
export async function upstreamOf(repo: Repository, listing: Listing, base: Base, head?: string) {
  const { remote: home, short } = base.branch ?? {};
  const remotes = home ? remotesIn(listing.config).filter((remote) => remote !== home) : [];
  const candidates = remotes
    .sort((one, other) => Number(other === "upstream") - Number(one === "upstream"))
    .flatMap((remote) => firstBranch(listing, [`refs/remotes/${remote}/${short}`, ...defaultsOn(remote)]) ?? [])
    .filter(({ commit }) => commit !== base.commit);
  if (candidates.length === 0) return undefined;
  const tip = head ? await resolveCommit(repo, head) : listing.here?.commit;
  if (!tip || tip === base.commit) return undefined;

  const keyOf = ({ commit }: Base) => `${tip} ${base.commit} ${commit}`;
  const answers = await cachedByIds<boolean>(repo, listing, "upstreams").rememberAll(
    candidates.map(keyOf),
    async () => {
      const [ours] = await mergeBases(repo, base.commit, [tip]);
      return mapConcurrently(candidates, 4, async (candidate) => {
        const [theirs] = await mergeBases(repo, candidate.commit, [tip]);
        const isLater = ours && theirs && theirs !== ours && (await mergeBases(repo, ours, [theirs])).includes(ours);
        return [keyOf(candidate), Boolean(isLater)] as const;
      });
    },
  );
  for (const candidate of candidates.filter((each) => answers.get(keyOf(each)))) {
    if (!(await isPushedFromHere(repo, candidate))) return candidate;
  }
  return undefined;
}

/** A remote that is deployed to has the head's own work on its default branch, where nobody has judged it. */
async function isPushedFromHere(repo: Repository, { branch }: Base): Promise<boolean> {
  if (!branch || branch.remote === "upstream") return false;
  return (await readMoves(repo, [branch.name])).some(({ action }) => action === "update by push");
}
