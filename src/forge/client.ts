import { count, excerpt } from "../core/text.ts";
import { run } from "../system/process.ts";

/** Where a client runs, how long all asking may take, and the moment at which it ends. */
export interface Inquiry {
  cwd: string;
  env: NodeJS.ProcessEnv;
  seconds: number;
  deadline: number;
}

export type ForgeClient = "gh" | "glab";

export interface Failure {
  reason: string;
  /** The client is absent or does not know this repository, so another one may be the right one. */
  isStranger: boolean;
  /** The whole pages that came before it. */
  arrived: Fields[];
}

export type Answer<Value> = { value: Value } | { failure: Failure };

/** One object of a reply. Any field may be missing, or of another type than expected. */
export type Fields = Record<string, unknown>;

const UNATTENDED = {
  GH_PROMPT_DISABLED: "1",
  GLAB_NO_PROMPT: "1",
  // Update checks and telemetry go to the public hosts, whatever the repository.
  GH_NO_UPDATE_NOTIFIER: "1",
  GH_TELEMETRY: "0",
  GLAB_CHECK_UPDATE: "false",
  GLAB_SEND_TELEMETRY: "false",
  // Each of these would colour the JSON, or bury the error in a log.
  GH_FORCE_TTY: undefined,
  CLICOLOR_FORCE: undefined,
  GH_DEBUG: undefined,
  GLAB_DEBUG_HTTP: undefined,
  DEBUG: undefined,
  NO_COLOR: "1",
};

/** Runs a client whose output is a list of objects that all have `key`, as one JSON array or as several, one a line. */
export async function askForList(
  inquiry: Inquiry,
  client: ForgeClient,
  args: string[],
  key: string,
): Promise<Answer<Fields[]>> {
  const timeout = inquiry.deadline - Date.now();
  const allowed = count(inquiry.seconds, "second");
  const late = `${client} did not answer within ${allowed}; try again, or pass --offline`;
  if (timeout <= 0) return failed(late);
  const outcome = await run(client, args, { cwd: inquiry.cwd, env: { ...inquiry.env, ...UNATTENDED }, timeout });
  if (outcome.status === "missing") return failed(`${client} is not installed; install it, or pass --offline`, true);
  const listOf = (text: string) => {
    const list = listIn(text);
    return list?.every((fields) => fields[key]) ? list : undefined;
  };
  const output = outcome.stdout.toString();
  if (outcome.code === 0) {
    const value = listOf(output);
    return value
      ? { value }
      : failed(`${client} gave a reply that could not be read; check it with: ${client} auth status`);
  }
  const { failure } = outcome.status === "timed out" ? failed(late) : refusalOf(client, outcome.stderr);
  return { failure: { ...failure, arrived: output.split("\n").flatMap((page) => listOf(page) ?? []) } };
}

/** All of an answer, or as much of it as came. */
export const itemsIn = (answer: Answer<Fields[]>): Fields[] =>
  "value" in answer ? answer.value : answer.failure.arrived;

export const failed = (reason: string, isStranger = false) => ({ failure: { reason, isStranger, arrived: [] } });

function refusalOf(client: ForgeClient, stderr: string): { failure: Failure } {
  const said = stderr.replace(/^\s*ERROR:?/, "").replace(/\s+/g, " ");
  if (/no git remotes|none of the git remotes|to get started|set the GH_TOKEN/i.test(said)) {
    return failed(`${client} is not logged in to the host of the base's remote; run: ${client} auth login`, true);
  }
  return failed(`${client} failed (${excerpt(said, 120)}); check it with: ${client} auth status`);
}

function listIn(output: string): Fields[] | undefined {
  try {
    const pages: unknown[] = output
      // glab warns of outdated settings on standard output.
      .replace(/^DEPRECATION WARNING:.*/gm, "")
      .trim()
      .split(/(?<=\])\r?\n(?=\[)/)
      .map((page) => JSON.parse(page));
    return pages.every(Array.isArray) ? pages.flatMap(objectsIn) : undefined;
  } catch {
    return undefined;
  }
}

export const objectsIn = (list: unknown): Fields[] => (Array.isArray(list) ? list.map((item) => Object(item)) : []);

export const textIn = (field: unknown): string => (typeof field === "string" ? field : "");
