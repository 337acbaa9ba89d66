import { basename, dirname, join } from "node:path";
import { isWithin } from "../../core/paths.ts";
import { pathInside } from "../../git/repository.ts";
import { type CheckoutLocation, locateCheckout, superprojectOf } from "../../git/whereabouts.ts";
import { LAYER } from "../../layer/layout.ts";
import { exists, realPath } from "../../system/read.ts";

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
  /** For a file in a submodule: the same file, in the repository that would track it. */
  own?: Target;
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

/** The same write as each superproject above its checkout sees it: it touches the submodule there. */
export function inSuperprojects(target: Target): Target[] {
  const checkout = superprojectOf(target.checkout);
  if (!checkout) return [];
  const path = pathInside(checkout.root, join(target.checkout.root, target.path)) ?? "";
  const above = { ...target, checkout, path, own: target.own ?? target };
  return [above, ...inSuperprojects(above)];
}
