// The hook's door: reads one event of an agent from standard input, and answers in that client's dialect.

import { AGENT_NAMES, AGENTS } from "../clients/clients.ts";
import type { Payload, Reply } from "../clients/dialect.ts";
import { LIMITS, shownSize } from "../core/limits.ts";
import { errorMessage, misuse, reportOfError } from "../core/problem.ts";
import { asWarning, lineOf } from "../core/report.ts";
import { excerpt } from "../core/text.ts";
import { readInput } from "../system/read.ts";
import { areHooksOff } from "../wiring/off-switch.ts";
import { answer, SILENCE } from "./answer.ts";
import { eventOf } from "./event.ts";

/** Fails open: whatever goes wrong is said on stderr, with exit 0. Only a named conflict blocks. */
export async function main(client: string | undefined, directory: string): Promise<void> {
  const { exit, stdout, stderr } = await replyTo(client, directory).catch(apology);
  process.exitCode = exit;
  // A client that has stopped listening changes nothing.
  if (stdout) process.stdout.on("error", () => {}).write(`${stdout}\n`);
  if (stderr) process.stderr.on("error", () => {}).write(`${stderr}\n`);
}

async function replyTo(name: string | undefined, directory: string): Promise<Reply> {
  // A client may take a pipe that closes on its event for a failure.
  if (areHooksOff()) return readInput(LIMITS.hookPayload).then(() => SILENCE);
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
