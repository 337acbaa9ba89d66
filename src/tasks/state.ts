import * as z from "zod/mini";
import { timestamp } from "../core/time.ts";
import { firstCommitOf, type Position, positionOf } from "../git/position.ts";
import { type Repository, requireCheckout } from "../git/repository.ts";
import { nameFor, randomHex } from "../system/digest.ts";
import { restoreState } from "./spare.ts";

/** What every record carries. It is computed from git, and never taken from input. */
export interface Identity extends Position {
  repository_id: string;
  worktree: string;
}

export const identityShape = {
  repository_id: z.string(),
  worktree: z.optional(z.string()),
  branch: z.nullish(z.string()),
  head: z.nullish(z.string()),
};

/** Readies this checkout's state for a write, and says who is writing. */
export async function openState(repo: Repository): Promise<Identity> {
  requireCheckout(repo);
  restoreState(repo);
  const [position, firstCommit] = await Promise.all([positionOf(repo), firstCommitOf(repo)]);
  return { repository_id: firstCommit ?? nameFor(repo.commonDir), worktree: repo.root, ...position };
}

/** "t-20260903193012-a4f1". */
export const newId = (kind: "t" | "s" | "h"): string =>
  `${kind}-${timestamp().replace(/\D/g, "").slice(0, 14)}-${randomHex(2)}`;
