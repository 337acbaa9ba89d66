// The hook's door: reads one event of an agent from standard input, and answers in that client's dialect.

import { resolve } from "node:path";
import { AGENT_NAMES, AGENTS } from "../clients/clients.ts";
import type { Payload, Reply } from "../clients/dialect.ts";
import { LIMITS, shownSize } from "../core/limits.ts";
import { attempt, errorMessage, misuse, reportOfError } from "../core/problem.ts";
import { asWarning, isFailure, lineOf } from "../core/report.ts";
import { excerpt, printable } from "../core/text.ts";
import { openRepository } from "../git/repository.ts";
import { locateCheckout } from "../git/whereabouts.ts";
import { guardWrites } from "../guards/write/guard.ts";
import { readClone } from "../holders/clone.ts";
import { inProject } from "../project/project.ts";
import { readInput, realPath } from "../system/read.ts";
import { agentEnds, agentStarts } from "../tasks/session/agent.ts";
import { eventOf, type HookEvent } from "./event.ts";
import { blockText, holdNote, noteText, takeNote, textOf, withoutRepeats } from "./notes.ts";

const SILENCE: Reply = { exit: 0 };

/** Fails open: whatever goes wrong is said on stderr, with exit 0. Only a named conflict blocks. */
export async function main(client: string | undefined, directory: string): Promise<void> {
  const { exit, stdout, stderr } = await replyTo(client, directory).catch(apology);
  process.exitCode = exit;
  // A client that has stopped listening changes nothing.
  if (stdout) process.stdout.on("error", () => {}).write(`${stdout}\n`);
  if (stderr) process.stderr.on("error", () => {}).write(`${stderr}\n`);
}

async function replyTo(name: string | undefined, directory: string): Promise<Reply> {
  const client = AGENTS.find((agent) => agent.name === name);
  if (!client) throw unread(`needs one of ${AGENT_NAMES.join(", ")}`);
  const event = eventOf(client, await readPayload(), directory);
  return event ? answer(event) : SILENCE;
}

async function readPayload(): Promise<Payload> {
  const text = await readInput(LIMITS.hookPayload);
  if (text === undefined) throw unread(`got an event larger than the limit of ${shownSize(LIMITS.hookPayload)}`);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw unread(`got no JSON on stdin: ${excerpt(errorMessage(error))}`);
  }
}

const unread = (why: string) => misuse("majordomus hook", `${why}; nothing was checked`, "majordomus hook --help");

const apology = (error: unknown): Reply => ({
  exit: 0,
  stderr: reportOfError(error).findings.map(asWarning).map(lineOf).join("\n"),
});

async function answer(event: HookEvent): Promise<Reply> {
  switch (event.moment) {
    case "before":
      return beforeWrite(event);
    case "after":
      return tell(event, takeNote(event));
    case "start":
      return tell(event, await begin(event));
    case "end":
      await end(event);
      return SILENCE;
  }
}

async function beforeWrite(event: HookEvent): Promise<Reply> {
  const { dialect, writes } = event;
  const findings = await guardWrites(writes);
  if (findings.some(isFailure)) return dialect.block(blockText(findings));
  const note = noteText(withoutRepeats(event, findings));
  if (dialect.hearsNotes === "before") return tell(event, note);
  holdNote(event, note);
  return SILENCE;
}

const tell = ({ dialect, moment }: HookEvent, text: string | undefined): Reply =>
  text ? dialect.tell(text, dialect.events[moment] ?? "") : SILENCE;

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
