// Whether each agent's guard is really on.

import { join } from "node:path";
import { type Agent, agentsAmong } from "../../clients/clients.ts";
import { unique } from "../../core/collections.ts";
import { tolerating } from "../../core/problem.ts";
import { type Finding, info, warn } from "../../core/report.ts";
import { absolutePath, type Repository } from "../../git/repository.ts";
import type { Project } from "../../project/project.ts";
import { exists, readText } from "../../system/read.ts";
import { isOwnCall } from "../calls.ts";
import { CATEGORY, shownFile } from "../edit.ts";
import { Settings } from "../settings/settings.ts";
import { cloneFileOf, isSamePlugin, mainCheckoutOf, pluginText } from "./edits.ts";
import type { Flaw } from "./entries.ts";
import { flawInHandlers, hasHandlers, placesOfOwnHandlers } from "./handlers.ts";
import { flawInServers } from "./servers.ts";

const settingsAt = (file: string): Settings => new Settings(file, readText(file));

export function inspectAgent(repo: Repository, agent: Agent): Finding[] {
  const { hooks, title } = agent;
  const look = (file: string, flawIn: (file: string) => Flaw | undefined) => {
    // A file that is too large, or may not be read, is no reason to stop a commit.
    const flaw = tolerating(
      () => flawIn(file),
      ({ findings }) => findings[0],
    );
    return flaw ? [warn(CATEGORY, shownFile(repo, file), flaw.message, flaw.remedy ?? "majordomus wire")] : [];
  };
  const ofServer = look(absolutePath(repo, agent.mcp.file), (file) => flawInServers(settingsAt(file), agent));
  if ("plugin" in hooks) {
    const flawIn = (text = "") =>
      isSamePlugin(text, pluginText(agent, hooks))
        ? undefined
        : {
            message: isOwnCall(text)
              ? "is not the plugin of this release"
              : `no plugin calls majordomus, so ${title} writes unguarded`,
          };
    return [...look(absolutePath(repo, hooks.file), (file) => flawIn(readText(file))), ...ofServer];
  }
  if (!hasHandlers(agent)) return ofServer;
  const ofHandlers = (path: string, otherwise: string) =>
    look(path, (file) => flawInHandlers(settingsAt(file), agent, `${title} ${otherwise}`));
  const [own, cloneFile] = [absolutePath(repo, agent.hooks.file), cloneFileOf(repo, agent)];
  const ofClone = cloneFile ? ofHandlers(cloneFile, "is unguarded when it starts in a subfolder") : [];
  // Where git ignores the project's file, a new worktree has only the clone's.
  const isCovered = cloneFile && ofClone.length === 0 && !exists(own);
  const ofProject = isCovered ? [] : ofHandlers(own, "writes unguarded");
  return [...(ofProject.length > 0 ? ofProject : ofClone), ...ofServer];
}

/** What no file of the repository can mend. Only a person who asks is told, and not every commit. */
export function caveatsOf({ repo, policy }: Project): Finding[] {
  return agentsAmong(policy.tools).flatMap((agent) => {
    const untrusted = tolerating(
      () => untrustedIn(repo, agent),
      () => [],
    );
    const { caveat, title } = agent;
    return untrusted.length === 0 && caveat ? [info("client", title, caveat.message, caveat.remedy)] : untrusted;
  });
}

/** Whether an approval is for the hook as it is now, only the client can tell. */
function untrustedIn(repo: Repository, agent: Agent): Finding[] {
  if (!hasHandlers(agent)) return [];
  const { trust, file: path } = agent.hooks;
  if (!trust || !exists(trust.file())) return [];
  const [file, { data }] = [join(mainCheckoutOf(repo), path), settingsAt(trust.file())];
  const skipped = placesOfOwnHandlers(settingsAt(file)).filter((place) => !trust.isRecorded(data, { ...place, file }));
  const message = `${agent.title} skips the hooks on ${unique(skipped.map(({ event }) => event)).join(", ")}, which you have not trusted`;
  return skipped.length > 0 ? [warn(CATEGORY, shownFile(repo, file), message, trust.remedy)] : [];
}
