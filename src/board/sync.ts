import type { Project } from "../project/project.ts";
import type { Exchange } from "./exchange.ts";
import { exchangeWith } from "./exchange.ts";

/** Exchanges the board where the policy names a remote. Otherwise nothing leaves the machine, or is even loaded. */
export async function exchange(
  project: Project,
  { offline }: { offline?: boolean | undefined } = {},
): Promise<Exchange> {
  const { remote, gap } = project.policy.board;
  if (!remote || offline) return { remote: undefined, findings: gap ? [gap] : [] };
  return exchangeWith(project, remote);
}
