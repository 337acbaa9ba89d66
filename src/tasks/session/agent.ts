import { dropAssignment } from "../../board/assignments.ts";
import { attempt, ifPossible } from "../../core/problem.ts";
import { listCheckouts } from "../../git/checkouts.ts";
import { commitsSince } from "../../git/position.ts";
import { openRepository, type Repository } from "../../git/repository.ts";
import { readUncommitted } from "../../git/status.ts";
import { type Clone, readClone } from "../../holders/clone.ts";
import { policyOf } from "../../layer/policy.ts";
import { entriesOf } from "../../system/read.ts";
import { renewLossyWiring } from "../../wiring/upgrade.ts";
import { findHandover } from "../handover/find.ts";
import { shareHandover, writeHandover } from "../handover/handover.ts";
import { storedPath } from "../spare.ts";
import { endLandedTask } from "../task/landed.ts";
import { closeSession, type Session, startSession } from "./sessions.ts";

/** An agent starts: it gets a session, where one can be written, and no task that has landed. */
export async function agentStarts(clone: Clone, agent: string): Promise<void> {
  await ifPossible(() => endLandedTask(clone));
  await attempt(() => startSession(clone.repo, agent));
  await renewLossyWiring(clone.repo, clone.listing.config);
}

/** An agent ends in `repo`: its session closes, and its work gets a handover. It may have started in another checkout. */
export async function agentEnds(repo: Repository, agent: string): Promise<void> {
  if (await leave(repo, agent)) return;
  for (const { root, gitDir } of await listCheckouts(repo)) {
    if (!gitDir || root === repo.root || entriesOf(storedPath({ root }, "sessions", "open")).length === 0) continue;
    await leave(await openRepository(root), agent, repo);
  }
}

/** Closes the agent's session in this checkout, if it has one here. `movedTo` is the other checkout that it ends in. */
async function leave(repo: Repository, agent: string, movedTo?: Repository): Promise<Session | null> {
  const { session, worked } = (await closeSession(repo, { agent })).data;
  if (!session) return null;
  if (worked) await handOver(repo, session);
  if (movedTo && (await holdsWorkSince(movedTo, session))) await handOver(movedTo, session);
  // One that only read about an issue is not on it.
  else if (!worked) dropAssignment(repo, agent);
  return session;
}

async function holdsWorkSince(repo: Repository, { head }: Session): Promise<boolean> {
  if ((await readUncommitted(repo)).length > 0) return true;
  return !!head && (await commitsSince(repo, [head], ["--max-count=1"])).length > 0;
}

/** A handover that was written during the session says more than a derived one would. */
async function handOver(repo: Repository, { agent, head, started_at }: Session): Promise<void> {
  // An invalid policy must not cost a handover.
  const clone = await readClone({ repo, policy: policyOf({}) });
  const { found } = await findHandover(clone);
  const written = found?.handover.derived ? undefined : found;
  // A linked worktree is often removed with its agent, and its state with it.
  const share = repo.gitDir !== repo.commonDir;
  if (share && written && !written.isShared) shareHandover(repo, written.handover);
  if (written && written.handover.created_at >= started_at) return;
  await writeHandover(clone, { text: undefined, since: head ?? undefined, share, agent });
}
