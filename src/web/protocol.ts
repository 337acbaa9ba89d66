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

export const sideKey = ({ holder, path, checkout, object }: FileSide): string =>
  JSON.stringify([holder, path, checkout, object]);
