import { join } from "node:path";
import { isWithin, shownPath } from "../core/paths.ts";
import { shellWord } from "../core/text.ts";
import type { Reader } from "../holders/view.ts";
import type { PathClaim } from "./claims.ts";
import type { Collision } from "./excuses.ts";
import { ACCEPTING_LABEL } from "./filter.ts";

/** What to do about the collisions that block one path. */
export function remedyFor(blocking: readonly [Collision, ...Collision[]], reader: Reader): string {
  const [first] = blocking;
  const inBase = blocking.find(({ holder }) => holder.kind === "base");
  const read = (claim: PathClaim) => readingCommand(claim, reader.base, reader.typed);
  const base = shellWord(reader.base);
  if (reader.role === "agent") {
    // An agent takes the shortest way round a block, so none is offered that would only hide the duplicate.
    const build = `read that work (${read(inBase ?? first)}) and build on it${inBase ? ` (git rebase ${base})` : ""}`;
    const ask = "stop and ask the user, who can allow both with majordomus accept";
    return `${build}, or ${ask}. Do not write it elsewhere: the duplicate is the work itself`;
  }
  if (reader.role === "onlooker") {
    const mover = blocking.find((each) => each !== inBase) ?? first;
    const rival = inBase ?? blocking.find(({ holder }) => holder.name !== mover.holder.name) ?? first;
    const settle = inBase ? `rebase ${mover.holder.name} onto ${base}` : "keep one";
    const accept = "majordomus accept --holder BRANCH --why TEXT";
    return `read both (${read(mover)}; ${read(rival)}), then ${settle}; if one is abandoned: ${accept}`;
  }
  const accept =
    reader.role === "pull request"
      ? `add the label ${ACCEPTING_LABEL}`
      : `majordomus accept ${shellWord(reader.typed(first.subject))} --why TEXT`;
  if (!inBase) return `read it (${read(first)}), then build on it or ask; if both are wanted: ${accept}`;
  if (inBase.isMigration) {
    return `read it (${read(inBase)}), then drop your migration, git rebase ${base}, and generate it again`;
  }
  return `read it (${read(inBase)}), then git rebase ${base}: it may be your parent branch, squashed; to go on anyway: ${accept}`;
}

/** A command that shows the other side's work, and needs only git. */
export function readingCommand(
  { subject, holder, theirs }: Pick<PathClaim, "subject" | "holder" | "theirs">,
  base: string,
  typed: Reader["typed"],
): string {
  const isFolder = subject !== theirs.path && isWithin(theirs.path, subject);
  const path = isFolder ? subject : theirs.path;
  const root = holder.checkout?.root;
  if (root && theirs.uncommitted) {
    if (!isFolder && theirs.kind === "added") return `cat ${shellWord(join(root, path))}`;
    return `git -C ${shellWord(root)} ${isFolder ? "status -uall" : "diff HEAD"} -- ${shellWord(shownPath(path))}`;
  }
  if (theirs.kind === "added" && !isFolder) return `git show ${shellWord(`${holder.revision}:${path}`)}`;
  const range = `${holder.kind === "base" ? "HEAD" : base}...${holder.revision}`;
  return `git diff ${shellWord(range)} -- ${shellWord(typed(path))}`;
}
