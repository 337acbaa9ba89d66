import { join } from "node:path";
import { tolerating } from "../../core/problem.ts";
import { shellWord } from "../../core/text.ts";
import { exists, readText } from "../../system/read.ts";
import { ABSENT, bestOf, type CallState, callStateIn, flawed, LIVE, wordsIn } from "../call-state.ts";
import { UnfitFile } from "../edit.ts";
import { isTable, itemsOf } from "../settings/format.ts";
import { Settings } from "../settings/settings.ts";
import { isShellScript } from "./block.ts";
import { lefthookFiles, lefthookState } from "./lefthook.ts";
import { type GitGuard, type Hooks, isExecutable, readHook, type Site, siteOf } from "./sites.ts";

export interface HookState {
  site: Site;
  /** The file that holds the call, or should. */
  file: string;
  state: CallState;
  /** For a call that is written and that git never gets to, which `wire` cannot mend. */
  remedy?: string;
}

/** Follows a hook from the file that git starts to the guard. It starts no process. */
export function hookState(hooks: Hooks, guard: GitGuard): HookState {
  const site = siteOf(hooks, guard.hook);
  const file = (site.runner === "lefthook" && lefthookFiles(hooks.root)[0]) || site.script;
  const state = tolerating(
    () => writtenState(hooks, site, guard),
    (problem) => {
      if (problem instanceof UnfitFile) return flawed(`cannot be reached: its configuration ${problem.reason}`);
      throw problem;
    },
  );
  const stopped = (flaw: string, remedy: string) => ({ site, file, state: flawed(flaw), remedy });
  const configured = configuredState(hooks, guard);
  if (configured.kind === "live") return { site, file, state: configured };
  if (state.kind === "absent" && configured.kind === "flawed") {
    return { site, file, state: flawed(`in git's configuration ${configured.flaw}`) };
  }
  if (state.kind !== "live") return { site, file, state };
  if (site.runner === "husky" && !exists(site.entry)) {
    const remedy = `set husky up, as by: cd ${shellWord(hooks.root)} && npm install`;
    return stopped("never runs: husky is not set up in this checkout, so git runs no hook at all", remedy);
  }
  const started = site.runner === "pre-commit" ? [site.entry, site.script].filter(exists) : [site.entry];
  const inert = started.find((path) => !isExecutable(path));
  if (inert) return stopped("never runs: the hook is not executable", `chmod +x ${shellWord(inert)}`);
  if (process.platform !== "win32" && /^#!.*\r\n/.test(readHook(site.entry) ?? "")) {
    return stopped("never runs: a hook whose #! line ends in CRLF cannot start", "save the hook with LF line ends");
  }
  return { site, file, state };
}

const configuredState = ({ configured }: Hooks, { hook, call }: GitGuard): CallState =>
  bestOf(configured.filter(({ events }) => events.includes(hook)).map(({ command }) => callStateIn(command, call)));

function writtenState(hooks: Hooks, site: Site, guard: GitGuard): CallState {
  if (site.runner === "lefthook") {
    return bestOf(lefthookFiles(hooks.root).map((file) => lefthookState(file, guard)));
  }
  const script = readHook(site.script) ?? "";
  const isShell = site.runner === "husky" || isShellScript(script);
  const state = isShell ? callStateIn(script, guard.call, site.runner === "husky") : foreignState(script, guard);
  if (state.kind === "live" || site.runner !== "pre-commit") return state;
  return bestOf([state, preCommitState(preCommitFile(hooks), guard)]);
}

/** In another language, what becomes of the exit code is taken on trust. */
const foreignState = (script: string, { call }: GitGuard): CallState => (call.test(wordsIn(script)) ? LIVE : ABSENT);

export const preCommitFile = ({ root }: Hooks): string => join(root, ".pre-commit-config.yaml");

/** A hook that a person listed for the pre-commit framework. */
function preCommitState(file: string, guard: GitGuard): CallState {
  const text = readText(file);
  if (!text?.includes("majordomus")) return ABSENT;
  const settings = new Settings(file, text);
  const listed = itemsOf(settings.at("repos")).flatMap((repo) => (isTable(repo) ? itemsOf(repo.hooks) : []));
  const states = listed.filter(isTable).flatMap(({ entry, args, stages = settings.at("default_stages"), ...hook }) => {
    const runsHere = !stages || itemsOf(stages).some((stage) => stage === guard.hook || `pre-${stage}` === guard.hook);
    const state = runsHere ? callStateIn([entry, ...itemsOf(args)].join(" "), guard.call) : ABSENT;
    const isNarrowed = !hook.always_run && Boolean(hook.files ?? hook.types ?? hook.types_or ?? settings.at("files"));
    return state.kind === "live" && isNarrowed ? flawed("is skipped whenever no file matches") : state;
  });
  return bestOf(states);
}
