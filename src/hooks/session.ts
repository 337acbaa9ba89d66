import { resolve } from "node:path";
import { attempt } from "../core/problem.ts";
import { asWarning } from "../core/report.ts";
import { printable } from "../core/text.ts";
import { openRepository } from "../git/repository.ts";
import { locateCheckout } from "../git/whereabouts.ts";
import { readClone } from "../holders/clone.ts";
import { inProject } from "../project/project.ts";
import { realPath } from "../system/read.ts";
import { agentEnds, agentStarts } from "../tasks/session/agent.ts";
import type { HookEvent } from "./event.ts";
import { textOf } from "./notes.ts";

/** An agent may be started anywhere, and outside a checkout there is nothing to say. */
async function repositoryOf({ directory }: HookEvent) {
  const checkout = locateCheckout(realPath(resolve(directory)));
  return checkout && openRepository(checkout.root);
}

/** The briefing, or what stands in its way. */
export async function begin(event: HookEvent): Promise<string | undefined> {
  const repo = await repositoryOf(event);
  if (!repo) return undefined;
  const { body, findings } = await attempt(() =>
    inProject(repo, async (project) => agentStarts(await readClone(project), event.agent)),
  );
  const heading = body ? `From majordomus context:\n${printable(body)}` : "majordomus cannot guard this checkout:";
  return textOf(heading, findings.map(asWarning));
}

export async function end(event: HookEvent): Promise<void> {
  const repo = await repositoryOf(event);
  if (repo) await agentEnds(repo, event.agent);
}
