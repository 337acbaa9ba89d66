import { LIMITS } from "../core/limits.ts";
import { tolerating } from "../core/problem.ts";
import { warn } from "../core/report.ts";
import type { Repository } from "../git/repository.ts";
import { filesInCommit, storedTree } from "../git/trees.ts";
import { LAYER } from "../layer/layout.ts";
import { type Policy, policyIn } from "../layer/policy.ts";
import type { Project } from "../project/project.ts";
import { baseNamed } from "./base.ts";
import { cachedByIds, type Listing } from "./listing.ts";

const SETS_BOARD = /(^|[\r\n])[^#\r\n]*\bboard\b/;

/** A board is shared only if every checkout shares it, so one that began before the base named a remote follows the base. */
export async function withBoardOfBase({ repo, policy }: Project, listing: Listing): Promise<Policy> {
  if (policy.board.remote) return policy;
  const board = await tolerating(
    async () => {
      if (listing.failure) throw listing.failure;
      const base = await baseNamed(repo, listing, policy.base);
      const text = base && (await policyTextAt(repo, listing, base.commit));
      const { remote, expiresAfter } = text && SETS_BOARD.test(text) ? policyIn(repo, text).board : policy.board;
      return { remote, expiresAfter: policy.board.expiresAfter ?? expiresAfter };
    },
    (problem) => {
      const message = `cannot be read (${problem.message}), so a board that it shares with other machines is not used`;
      return { ...policy.board, gap: warn("remote", "the base's policy", message, problem.findings[0]?.remedy) };
    },
  );
  return { ...policy, board };
}

const policyTextAt = (repo: Repository, listing: Listing, commit: string): Promise<string> =>
  cachedByIds<string>(repo, listing, "policy-at").remember(commit, async () => {
    const tree = storedTree(repo, () => filesInCommit(repo, commit, [LAYER.policy]));
    return (await tree.read([LAYER.policy], LIMITS.settings)).get(LAYER.policy) ?? "";
  });
