// What the server and the page say to each other.
import type { Finding } from "../core/report.ts";
import type { FileSide, Picture } from "../status/picture.ts";

export interface Update {
  repository: string;
  /** The last one that could be drawn. */
  picture: Picture | undefined;
  /** Why there is no newer one. */
  failure: Finding | undefined;
}

/** A connection stays open while its server is suspended, so a page that asks for it hears a beat this often. */
export const BEAT = 2000;

/** `stale` while a look at the repository has been under way for long. */
export type Beat = "live" | "stale";

/** `bytes` has a letter for each byte: two files can differ where their texts do not. */
export type SideText = { text: string; bytes: string } | { note: string };

export const sideKey = ({ holder, path, checkout, object }: FileSide): string =>
  JSON.stringify([holder, path, checkout, object]);
