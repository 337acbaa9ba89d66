import { basename, dirname, join } from "node:path";
import { isWithin } from "../core/paths.ts";
import { pathInside } from "../git/repository.ts";
import { type CheckoutLocation, locateCheckout } from "../git/whereabouts.ts";
import { LAYER } from "../layer/layout.ts";
import { exists, realPath } from "../system/read.ts";

export interface Write {
  /** Absolute. It alone says which checkout's rules apply, wherever the agent was started. */
  path: string;
  isDeletion?: boolean;
}

/** A file of one checkout. */
export interface Target {
  checkout: CheckoutLocation;
  path: string;
  isNew: boolean;
  isDeleted: boolean;
}

/** None for a file outside every checkout, or in what git never shares. */
export function targetOf({ path: absolute, isDeletion = false }: Write): Target[] {
  // A write goes through a symbolic link, and a deletion takes the link itself.
  const real = isDeletion ? join(realPath(dirname(absolute)), basename(absolute)) : realPath(absolute);
  const checkout = locateCheckout(dirname(real));
  const path = checkout && pathInside(checkout.root, real);
  if (!checkout || !path || isWithin(path, ".git") || isWithin(path, LAYER.local)) return [];
  return [{ checkout, path, isNew: !isDeletion && !exists(real), isDeleted: isDeletion }];
}
