// Who is running this command? A client's shell may name no agent, or the parent of the one that is calling. The hook
// before the shell command knows, and leaves word.

import { crc32 } from "node:zlib";
import * as z from "zod/mini";
import { unique } from "../core/collections.ts";
import type { CheckoutLocation } from "../git/whereabouts.ts";
import { quickNameFor } from "../system/digest.ts";
import { type Parsed, readRecords, serialized } from "../system/records.ts";
import { removeFile, removeOlderThan, replaceFile } from "../system/write.ts";
import { boardPath } from "./folders.ts";

const schema = () =>
  z.object({
    version: z.literal(1),
    agent: z.string(),
    checkout: z.string(),
    /** A variable and its value, by which the client's shell is known. */
    sign: z.tuple([z.string(), z.string()]),
    /** Checksums of the command's words, which tell two commands that run at once apart. */
    marks: z.array(z.number()),
  });

type Shell = Parsed<typeof schema>;

/** No hook follows a command that the user declines. */
const LIFE = 10 * 60_000;
const MOST_MARKS = 200;

const NAME = "MAJORDOMUS_AGENT";

const fileOf = (checkout: CheckoutLocation, agent: string, command: string): string =>
  boardPath(checkout, "shells", `${quickNameFor(`${agent} ${command}`)}.json`);

const marksOf = (text: string): number[] =>
  unique(text.match(/[\p{L}\p{N}]+/gu) ?? [])
    .slice(-MOST_MARKS)
    .map((word) => crc32(word) & 0xffff);

export function openShell(checkout: CheckoutLocation, { agent, sign }: Pick<Shell, "agent" | "sign">, command: string) {
  removeOlderThan(LIFE, boardPath(checkout, "shells"));
  // A name that the user chose is inherited by every sub-agent's shell.
  const chosen = process.env[NAME];
  const shell: Shell = {
    version: 1,
    agent,
    checkout: checkout.root,
    sign: chosen ? [NAME, chosen] : sign,
    marks: marksOf(command),
  };
  replaceFile(fileOf(checkout, agent, command), serialized(shell), { fsync: false });
}

export const closeShell = (checkout: CheckoutLocation, agent: string, command: string): void =>
  removeFile(fileOf(checkout, agent, command));

/** The agent whose shell has started this process, with these arguments. */
export function agentOfShell(checkout: CheckoutLocation, args: readonly string[]): string | undefined {
  const open = readRecords(boardPath(checkout, "shells"), schema).stored.filter(
    ({ record: { sign }, modifiedAt }) =>
      process.env[sign[0]] === sign[1] && (sign[0] === NAME || !process.env[NAME]) && Date.now() - modifiedAt < LIFE,
  );
  const marks = open.length > 0 ? marksOf(args.join(" ")) : [];
  const shared = (shell: Shell) => marks.filter((mark) => shell.marks.includes(mark)).length;
  const fit = (shell: Shell) => 2 * shared(shell) + Number(shell.checkout === checkout.root);
  return open
    .filter(({ record }) => shared(record) > 0)
    .sort((one, other) => fit(other.record) - fit(one.record) || other.modifiedAt - one.modifiedAt)[0]?.record.agent;
}
