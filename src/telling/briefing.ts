// At an agent's start.

import { join } from "node:path";
import { removeOldAssignments } from "../board/assignments.ts";
import { exchange } from "../board/exchange.ts";
import { removeLapsedHolds } from "../board/holds.ts";
import { AGENTS_MD } from "../clients/client.ts";
import { ifPossible, tolerating, warningsOf } from "../core/problem.ts";
import { asWarning, type Finding, lineOf } from "../core/report.ts";
import { printable } from "../core/text.ts";
import type { Clone } from "../holders/clone.ts";
import { exchangeFindings } from "../numbers/lost.ts";
import { entryAt, readText } from "../system/read.ts";
import { agentStarts } from "../tasks/session/agent.ts";
import { readContext } from "./context.ts";
import { forgetOldAgents } from "./memory.ts";
import { isNews, MOST_CHARACTERS, textOf } from "./notes.ts";
import { seeAsItIs } from "./shell.ts";
import type { Visit } from "./visit.ts";

/** An agent waits for its briefing, and can do with the board as it was last fetched. */
const WAIT_FOR_REMOTE = 2000;

/** `context`, or what stands in its way. What it says is not said again in a note. */
export const briefing = (visit: Visit): Promise<string> =>
  tolerating(
    async () => {
      const clone = await visit.clone();
      const ofBoard =
        visit.agent === visit.session ? await tolerating(() => openSession(visit, clone), warningsOf) : [];
      const { text, facts } = await readContext(clone, visit);
      const findings = [...clone.policy.warnings, ...facts, ...ofBoard].map(asWarning);
      const told = textOf(`From majordomus context:\n${printable(text)}`, findings);
      for (const fact of facts) if (told.includes(lineOf(asWarning(fact)))) isNews(visit, fact);
      await seeAsItIs(visit);
      return told;
    },
    ({ findings }) => textOf("majordomus cannot guard this checkout:", findings.map(asWarning)),
  );

/** A sub-agent works within its parent's session. */
async function openSession({ checkout, agent }: Visit, clone: Clone): Promise<Finding[]> {
  for (const tidy of [forgetOldAgents, removeOldAssignments, removeLapsedHolds]) ifPossible(() => tidy(checkout));
  await agentStarts(clone, agent);
  const repo = { ...clone.repo, deadline: Date.now() + WAIT_FOR_REMOTE };
  return exchangeFindings(clone, await exchange({ repo, policy: clone.policy }));
}

/** AGENTS.md, for a client that has not followed an import of it. `used` characters of its limit are taken. */
export function instructionsFor({ checkout: { root } }: Visit, used: number): string[] {
  const [file, bridge] = [join(root, AGENTS_MD), join(root, "CLAUDE.md")];
  // With no file that imports it, or through a link, the client has read it itself.
  if (!entryAt(bridge)?.isFile() || !entryAt(file)?.isFile() || !readText(bridge)?.includes(`@${AGENTS_MD}`)) return [];
  const text = printable(readText(file) ?? "");
  return text.length + used < MOST_CHARACTERS
    ? [`The repository's instructions, from ${file}:\n${text}`]
    : [`Read the repository's instructions before you begin: ${file}`];
}
