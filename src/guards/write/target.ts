import { basename, dirname, join } from "node:path";
import type { Replacement, ToolWrite } from "../../clients/dialect.ts";
import { isWithin } from "../../core/paths.ts";
import { pathInside } from "../../git/repository.ts";
import { type CheckoutLocation, locateCheckout, superprojectOf } from "../../git/whereabouts.ts";
import { LAYER } from "../../layer/layout.ts";
import { exists, realPath } from "../../system/read.ts";

/** A file of one checkout. */
export interface Target {
  checkout: CheckoutLocation;
  path: string;
  isNew: boolean;
  isDeleted: boolean;
  /** What the tool will do to its text, where it says. */
  replacements?: readonly Replacement[] | undefined;
  /** For a file in a submodule: the same file, in the repository that would track it. */
  own?: Target;
}

/**
 * The write's absolute path alone says which checkout's rules apply, wherever the agent was started. None for a file
 * outside every checkout, or in what git never shares.
 */
export function targetOf({ path: absolute, isDeletion = false, replacements }: ToolWrite): Target[] {
  // A write goes through a symbolic link, and a deletion takes the link itself.
  const real = isDeletion ? join(realPath(dirname(absolute)), basename(absolute)) : realPath(absolute);
  const checkout = locateCheckout(dirname(real));
  const path = checkout && pathInside(checkout.root, real);
  if (!checkout || !path || isWithin(path, ".git") || isWithin(path, LAYER.local)) return [];
  return [{ checkout, path, isNew: !isDeletion && !exists(real), isDeleted: isDeletion, replacements }];
}

/** The text of each new file, where its tool gives the whole of it. */
export function textsOf(targets: readonly Target[]): Map<string, string> {
  return new Map(
    targets.flatMap(({ path, isNew, replacements: [whole, ...more] = [] }) =>
      isNew && whole && whole.old === undefined && more.length === 0 ? [[path, whole.text] as const] : [],
    ),
  );
}

/** The same write as each superproject above its checkout sees it: it touches the submodule there. */
export function inSuperprojects(target: Target): Target[] {
  const checkout = superprojectOf(target.checkout);
  if (!checkout) return [];
  const path = pathInside(checkout.root, join(target.checkout.root, target.path)) ?? "";
  const above = { ...target, checkout, path, own: target.own ?? target };
  return [above, ...inSuperprojects(above)];
}
