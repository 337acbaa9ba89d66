// What the hook does at each moment of an agent's run.

import { closeShell, openShell } from "../board/shells.ts";
import type { Reply } from "../clients/dialect.ts";
import { ifPossible } from "../core/problem.ts";
import { isFailure } from "../core/report.ts";
import { openRepository } from "../git/repository.ts";
import { targetOf } from "../guards/write/target.ts";
import { agentEnds } from "../tasks/session/agent.ts";
import { briefing, instructionsFor } from "../telling/briefing.ts";
import { blockText, holdNotes, notesFor, takeNotes } from "../telling/notes.ts";
import { onPrompt } from "../telling/prompt.ts";
import { afterShell } from "../telling/shell.ts";
import { type Visit, visitsOf } from "../telling/visit.ts";
import { afterWrites, beforeWrites } from "../telling/writes.ts";
import type { HookEvent } from "./event.ts";

export const SILENCE: Reply = { exit: 0 };

export async function answer(event: HookEvent): Promise<Reply> {
  if (event.writes.length > 0) return onWrites(event);
  // An agent may be started anywhere, and outside a checkout there is nothing to say.
  const visits = visitsOf(event);
  const visit = visits.here();
  if (!visit) return SILENCE;
  switch (event.moment) {
    case "start":
    case "delegate":
      return tell(event, await begin(event, visit));
    case "prompt": {
      // Some clients name a sub-agent first with its prompt.
      const opening = event.agent === event.session ? [] : await begin(event, visit);
      return tell(event, [...opening, ...takeNotes(visit, notesFor(visit, await onPrompt(visit, event.prompt)))]);
    }
    case "before":
      return beforeTool(event, visit);
    case "after":
    case "failed":
      return event.command === undefined ? SILENCE : onShell(event, event.command, [visit, ...visits.elsewhere(visit)]);
    case "end":
      await agentEnds(await openRepository(visit.checkout.root), event.session);
      return SILENCE;
  }
}

async function onWrites(event: HookEvent): Promise<Reply> {
  const { dialect, moment, writes } = event;
  const [visits, targets] = [visitsOf(event), writes.flatMap(targetOf)];
  if (!targets[0]) return SILENCE;
  const visit = visits.to(targets[0].checkout);
  if (moment !== "before") return tell(event, takeNotes(visit, notesFor(visit, await afterWrites(visits, targets))));
  const facts = await beforeWrites(visits, targets);
  if (facts.some(isFailure)) return dialect.block(blockText(facts));
  if (dialect.hearsNotes === "before") return tell(event, takeNotes(visit, notesFor(visit, facts)));
  holdNotes(visit, notesFor(visit, facts));
  return SILENCE;
}

const mayCallUs = (command: string): boolean => command.includes("majordomus");

/** A command may write into any checkout in which the agent works. */
async function onShell(event: HookEvent, command: string, [here, ...others]: [Visit, ...Visit[]]): Promise<Reply> {
  if (mayCallUs(command)) ifPossible(() => closeShell(here.checkout, event.agent, command));
  const notes = await Promise.all([here, ...others].map(async (visit) => notesFor(visit, await afterShell(visit))));
  return tell(event, takeNotes(here, notes.flat()));
}

/** Only the hook knows which agent is calling, and from which checkout. It leaves word for the shell and the server. */
function beforeTool(event: HookEvent, { checkout }: Visit): Reply {
  const { dialect, agent, command, mcpInput } = event;
  if (command && mayCallUs(command) && dialect.shellSign)
    openShell(checkout, { agent, sign: dialect.shellSign(event) }, command);
  if (!mcpInput || !dialect.amend) return SILENCE;
  return dialect.amend({ ...mcpInput, _caller: { agent, checkout: checkout.root } }, dialect.events.before);
}

async function begin({ dialect, moment, occasion }: HookEvent, visit: Visit): Promise<string[]> {
  // A session is briefed again when it resumes, but not by a second hook for the same event. Where the client gives
  // that no time, its hooks run at once.
  const mark = `briefed ${moment === "start" ? (occasion ?? Math.floor(Date.now() / 15_000)) : "once"}`;
  if (!visit.memory.learn(mark)) return [];
  const text = await briefing(visit).finally(() => moment === "start" && !occasion && visit.memory.forget(mark));
  const isMissing = dialect.missesInstructions?.(visit.checkout.root, visit.directory);
  return [text, ...(isMissing ? instructionsFor(visit, text.length) : [])];
}

const tell = ({ dialect, moment }: HookEvent, texts: readonly string[]): Reply =>
  texts.length > 0 ? dialect.tell(texts.join("\n"), dialect.events[moment] ?? "") : SILENCE;
