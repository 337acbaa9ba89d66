import { assignmentFile } from "../board/assignments.ts";
import { keepAlive } from "../board/folders.ts";
import { entryOf, once } from "../core/collections.ts";
import { ifPossible } from "../core/problem.ts";
import { type CheckoutLocation, gitDirsOf, locateCheckout } from "../git/whereabouts.ts";
import { type Clone, readCloneAt } from "../holders/clone.ts";
import { type View, viewFrom } from "../holders/view.ts";
import { realPath } from "../system/read.ts";
import { touchFile } from "../system/write.ts";
import { keepSessionAlive } from "../tasks/session/sessions.ts";
import { type Listener, Memory } from "./memory.ts";

/** One agent in one checkout, for the length of one event. Nothing is read until it is asked for. */
export interface Visit extends Listener {
  checkout: CheckoutLocation;
  memory: Memory;
  clone(): Promise<Clone>;
  /** Undefined where there is nothing to compare with. The write guard says why, when that matters. */
  view(): Promise<View | undefined>;
}

/** In an agent's memory: the folder of a checkout in which it has written. */
export const WORKS_IN = "works-in";

export interface Visits {
  to(checkout: CheckoutLocation): Visit;
  /** To the checkout that the agent stands in. */
  here(): Visit | undefined;
  /** To each other checkout of that clone in which it has written. */
  elsewhere(here: Visit): Visit[];
}

export function visitsOf({ agent, session, directory: typed }: Listener): Visits {
  const directory = realPath(typed);
  const visits = new Map<string, Visit>();
  const to = (checkout: CheckoutLocation) =>
    entryOf(visits, checkout.root, () => visitTo(checkout, { agent, session, directory }));
  return {
    to,
    here() {
      const checkout = locateCheckout(directory);
      return checkout && to(checkout);
    },
    elsewhere: ({ checkout: { commonDir, gitDir: own } }) =>
      gitDirsOf(commonDir).flatMap((gitDir) => {
        const root = gitDir !== own && new Memory({ gitDir }, agent).read(WORKS_IN);
        const checkout = root ? locateCheckout(root) : undefined;
        return checkout?.gitDir === gitDir ? to(checkout) : [];
      }),
  };
}

/** Every visit is a sign of life. */
function visitTo(checkout: CheckoutLocation, listener: Listener): Visit {
  const { agent, session, directory } = listener;
  keepAlive(checkout);
  ifPossible(() => keepSessionAlive(checkout, session));
  ifPossible(() => touchFile(assignmentFile(checkout, session)));
  const clone = once(() => readCloneAt(checkout, directory));
  const view = once(async () => {
    const read = await clone();
    return !read.repo.isShallow && read.baseIfAny ? viewFrom(read) : undefined;
  });
  return { ...listener, checkout, memory: new Memory(checkout, agent), clone, view };
}
