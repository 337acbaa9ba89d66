// What majordomus knows of an agent or editor. A client holds no rules and does no I/O: hooks/, wiring/ and generate/
// act on what it says. The hook evaluates every client on each edit, so their files compute nothing at the top level.

import type { Finding } from "../core/report.ts";
import type { Dialect, Moment } from "./dialect.ts";

export interface Client {
  title: string;
  /** Files and folders whose presence shows that a repository uses it. */
  signs: readonly string[];
  /** The variable in which it names its session to the commands that it runs. */
  session?: string;
  /** A client with `hooks` and `mcp` is an agent. One that is `wiredAs` another runs that one's hooks. */
  hooks?: Dialect & (HookSettings | PluginSettings | { wiredAs: string });
  mcp?: ServerSettings;
  /** What leaves it unguarded, and that no file of a repository can mend. */
  caveat?: { message: string; remedy: string };
  reads: Reads;
}

/** How its hooks are written into its settings. */
export interface HookSettings {
  file: string;
  /** A file of the main checkout that git ignores, and that it reads wherever in the clone it starts. */
  cloneFile?: string | undefined;
  /** Top-level keys without which it ignores that file. */
  required?: Record<string, unknown>;
  /** Whether handlers stand in groups under a matcher, or directly under the event. */
  isGrouped: boolean;
  /** A handler's keys, besides its command and timeout. */
  handler: Record<string, unknown>;
  /** Selects tools, given their names or patterns as `a|b`. Without it, the hook runs for every tool. */
  matcher?(names: string): string;
  /** Other names under which a matcher selects the first of its tools. */
  aliases?: readonly string[];
  /** Timeouts are in seconds, unless a second has more units than one. */
  unitsPerSecond?: number;
  mostSeconds?: Partial<Record<Moment, number>>;
  /** Events that are answered when they come, and for which no handler is written. */
  unwired?: readonly Moment[];
  /** Where the user's approval of each hook is kept, when any change to the hook switches it off until the next. */
  trust?: { file(): string; isRecorded(settings: unknown, hook: HookPlace): boolean; remedy: string };
}

/** A handler in a settings file. */
export interface HookPlace {
  file: string;
  event: string;
  /** Of its group, and within that. */
  position: readonly number[];
}

/** For a client whose hooks are a script, and no settings. */
export interface PluginSettings {
  file: string;
  /** `call` starts the hook. */
  plugin(call: { command: string; args: string[] }): string;
}

export interface ServerSettings {
  file: string;
  key: string;
  /** Top-level keys that it would add itself, and so change a tracked file. */
  required?: Record<string, unknown>;
  /** `call` starts the server, after any shell code that it is given. */
  entry(call: (before?: string) => { command: string; args: string[] }): Record<string, unknown>;
}

/** What it reads of a repository. */
export interface Reads {
  /** The release, or the documents, that these facts were checked against. */
  checkedAgainst: string;
  /** The folder that it finds skills in. */
  skills: string;
  /** The file that it reads in place of AGENTS.md, and the line that imports that there. */
  bridge?: { path: string; line: string };
  taskList?: { path: string; of(recipes: string[]): object };
  capabilities: Record<"instructions" | "skills" | "tasks" | "mcp" | "hooks", Capability> & Record<string, Capability>;
  /** What it would do with the hand-written files that are there. */
  inspect?(files: ClientFiles): Finding[];
}

/** A checkout, by paths from its root. */
export interface ClientFiles {
  has(path: string): boolean;
  namesIn(folder: string): string[];
  textOf(path: string): string | undefined;
  jsonOf(path: string): unknown;
  /** The keys of a file's front matter that hold text. Undefined where there is no file. */
  fieldsOf(path: string): Record<string, string> | undefined;
}

export const AGENTS_MD = "AGENTS.md";
export const SHARED_SKILLS = ".agents/skills";
export const SKILL_FILE = "SKILL.md";

/** The Agent Skills rule for a name. */
export const isSkillId = (id: string): boolean => id.length <= 64 && /^[a-z0-9]+(-[a-z0-9]+)*$/.test(id);

/** Each skill that `folder` defines. */
export const skillsIn = (files: ClientFiles, folder: string) =>
  files.namesIn(folder).flatMap((id) => {
    const path = `${folder}/${id}/${SKILL_FILE}`;
    const fields = files.fieldsOf(path);
    return fields ? [{ id, path, fields }] : [];
  });

type Limit = "unsupported" | "unknown" | "deprecated" | "requires_user_action";

/** Whatever is not plainly supported says what a person can do instead. */
type Capability =
  { support: "supported"; evidence: string; instead: null } | { support: Limit; evidence: string; instead: string };

export const supported = (evidence: string): Capability => ({ support: "supported", evidence, instead: null });

export const limited = (support: Limit, evidence: string, instead: string): Capability => ({
  support,
  evidence,
  instead,
});

export const NO_TASK_LIST = limited(
  "unsupported",
  "the pages that were checked name no task list",
  "ask it to run just RECIPE",
);
