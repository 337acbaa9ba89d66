// Who else is in an agent's checkout?

import { recencyIn } from "../board/entries.ts";
import type { Fact } from "../core/fact.ts";
import { warn } from "../core/report.ts";
import { shellWord } from "../core/text.ts";
import { ago } from "../core/time.ts";
import type { Project } from "../project/project.ts";
import { activeSessionsIn } from "../tasks/session/sessions.ts";
import type { Listener } from "./memory.ts";

type Who = Pick<Listener, "session">;

/** The other sessions that are open in this checkout. */
export const companyOf = ({ session }: Who, project: Project) =>
  activeSessionsIn(project.repo, recencyIn(project)).filter(({ agent }) => agent !== session);

export const companyFacts = (who: Who, project: Project): Fact[] =>
  companyOf(who, project).map(({ id, activeAt }) => ({
    ...warn(
      "session",
      id,
      `another agent's session is open in this checkout (active ${ago(activeAt)}), so you share its files, index and branch`,
      `stage only your own files, and do not switch, stash or reset; or make a checkout of your own (git worktree add ../NAME). If that agent is gone: majordomus session close ${shellWord(id)}`,
    ),
    group: "company",
  }));
