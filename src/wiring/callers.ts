// Every place that may call majordomus, whoever wrote the call.

import { isAbsolute, join } from "node:path";
import { AGENTS } from "../clients/clients.ts";
import { unique } from "../core/collections.ts";
import { ifPossible } from "../core/problem.ts";
import { type Finding, warn } from "../core/report.ts";
import type { Config } from "../git/config.ts";
import { absolutePath, type Repository } from "../git/repository.ts";
import { entriesOf, realPath } from "../system/read.ts";
import { CLONE_FILES, cloneFileOf } from "./agents/edits.ts";
import { wordsIn } from "./call-state.ts";
import { CI_FILES } from "./ci/edits.ts";
import { CATEGORY, shownFile } from "./edit.ts";
import { lefthookFiles } from "./git-hooks/lefthook.ts";
import { GIT_GUARDS, hooksOf, readHook, siteOf } from "./git-hooks/sites.ts";
import { preCommitFile } from "./git-hooks/state.ts";

export interface Caller {
  /** A file's real path, or a key of git's configuration. */
  place: string;
  text: string;
}

/** One that cannot be read has a warning of its own. */
export const textOf = (file: string): string => ifPossible(() => readHook(file)) ?? "";

/** Those that name majordomus, as one checkout sees them. */
export function callersIn(repo: Repository, config: Config): Caller[] {
  const hooks = hooksOf(repo.root, repo.commonDir, config);
  const workflows = absolutePath(repo, ".github/workflows");
  const settings = AGENTS.flatMap(({ hooks, mcp }) => ("file" in hooks ? [hooks.file, mcp.file] : []));
  const files = unique([
    ...GIT_GUARDS.map(({ hook }) => siteOf(hooks, hook).script),
    ...lefthookFiles(hooks.root),
    preCommitFile(hooks),
    ...[...settings, ...CLONE_FILES, ...CI_FILES].map((path) => absolutePath(repo, path)),
    ...AGENTS.flatMap((agent) => cloneFileOf(repo, agent) ?? []),
    ...(ifPossible(() => entriesOf(workflows)) ?? []).map(({ name }) => join(workflows, name)),
  ]);
  const namesUs = ({ text }: Caller) => text.includes("majordomus");
  return [
    ...files
      .map((place) => ({ place, text: textOf(place) }))
      .filter(namesUs)
      .map(({ place, text }) => ({ place: realPath(place), text })),
    ...hooks.configured.map(({ key, command }) => ({ place: key, text: command })).filter(namesUs),
  ];
}

export const shownPlace = (repo: Repository, place: string): string =>
  isAbsolute(place) ? shownFile(repo, place) : place;

/** Without a terminal these install unasked, and the name on the registry is not this project's. */
const FETCHES =
  /\b(?:p?npx|bunx|(?:npm|bun)\s+(?:exec|x)|(?:pnpm|yarn)\s+dlx)\s+(?:(?:-[yqp]|--(?:yes|quiet|silent|package)?)[\s=]+)*majordomus(?:@[\w.^~]+)?\s/;

export const fetchingCallers = (repo: Repository, config: Config): Finding[] =>
  callersIn(repo, config)
    .filter(({ text }) => FETCHES.test(wordsIn(text)))
    .map(({ place }) =>
      warn(
        CATEGORY,
        shownPlace(repo, place),
        "would fetch whatever the npm registry has under the name majordomus, which is not this tool",
        "call it as: npx --no -- majordomus",
      ),
    );
