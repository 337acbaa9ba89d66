import { homedir, hostname } from "node:os";
import { basename } from "node:path";
import { escapeRegExp } from "../core/text.ts";
import type { Repository } from "../git/repository.ts";
import { randomHex } from "../system/digest.ts";
import { built } from "../system/records.ts";
import { createFile } from "../system/write.ts";
import { type Peer, timesOf } from "./entries.ts";
import { boardPath } from "./folders.ts";
import { type PublishedEntry, type Reservation, reservationSchema } from "./formats.ts";
import { cloneId } from "./snapshot.ts";

export function requireCloneId(repo: Repository): string {
  if (!cloneId(repo)) createFile(boardPath(repo, "clone-id"), `${randomHex(8)}\n`);
  return cloneId(repo) ?? "";
}

/** Nothing on the remote holds an absolute path: a checkout goes by its folder's name. */
const publicOrigin = (checkout: string, clone: string) => ({
  checkout: basename(checkout),
  machine: hostname(),
  clone,
});

/** Where a path starts: at the root, a home folder, a drive or a share, and not in the middle of a word or a URL. `-I/opt` has one. */
const ROOT =
  /(?:(?<![\p{L}\p{N}_.~/\\…*})\]-])|(?<=(?:^|\s)-[A-Za-z]))(?:file:\/+|~[\w.-]*[\\/]|[A-Za-z]:[\\/]+|\\\\|\/(?!\/))/u
    .source;
/** Its folders, whose names may hold spaces where it stands in quotes. */
const FOLDERS = new RegExp(
  String.raw`(?<=["'\x60])${ROOT}[^"'\x60\n]*[\\/](?=[^"'\x60\\/\n]*["'\x60])|${ROOT}(?:(?:\\ |[^\s\\/,;])+[\\/]+)+`,
  "gu",
);

/** A path in the checkout becomes relative, and any other is cut to its last part. */
function withoutPaths(text: string, checkout: string): string {
  const folder = (path: string) => new RegExp(`(?<![\\w.])${escapeRegExp(path)}(?![\\p{L}\\p{N}_-])`, "gu");
  const relative = text.replace(folder(checkout), ".");
  // The home folder goes by itself, since its name may hold a space.
  return (basename(homedir()) ? relative.replace(folder(homedir()), "~") : relative).replace(FOLDERS, "…/");
}

export function entryMessage(peer: Peer, clone: string): string {
  const { entry } = peer;
  const published: PublishedEntry = {
    ...entry,
    ...publicOrigin(entry.checkout, clone),
    intent: withoutPaths(entry.intent, entry.checkout),
    name: entry.name && withoutPaths(entry.name, entry.checkout),
    agent: withoutPaths(entry.agent, entry.checkout),
    ...timesOf(peer),
  };
  return JSON.stringify(published);
}

/** Parsing puts the keys in the schema's order, so that every process publishes the same bytes. */
export const reservationMessage = (reservation: Reservation, clone: string): string =>
  JSON.stringify(
    built(reservationSchema).parse({
      ...reservation,
      ...publicOrigin(reservation.checkout, clone),
      provisional: undefined,
    }),
  );
