/** Why a framework would refuse a folder of migrations. */
export interface Fault {
  kind: "heads" | "twice" | "order" | "late" | "unread";
  /** With its kind, what tells it from another fault of the folder. */
  key: string;
  /** The migrations that have a part in it. The more there are, the worse it is. */
  paths: string[];
  /** "two heads", "the revision 0044 twice". */
  text: string;
  /** Whether the framework only does harm over it, and does not stop. */
  isTolerated?: boolean;
  /** Of heads, where the folder has others that are meant: what the framework calls these. */
  ids?: string[];
}

/** A folder of migrations, in one tree. */
export interface MigrationFolder<Facts> {
  dir: string;
  /** What each file that is read says; undefined where it could not be understood. */
  files: ReadonlyMap<string, Facts | undefined>;
  /** Every path of the folder. */
  paths: readonly string[];
  /** What its `settings` file says, with that file's path. */
  settings?: { path: string; value: string } | undefined;
  /** Every path of the repository. */
  around(): readonly string[];
}

/** For a command that runs in the framework's home. */
export interface Setting {
  dir: string;
  /** The folder of its `home` file, or else the repository's root. */
  home: string;
  /** The way from there to the migrations. */
  folder: string;
}

export interface Draft extends Setting {
  /** "add_prices". */
  name: string;
  extension: string;
  /** How many digits it is counted with; undefined for a timestamp. */
  digits: number | undefined;
}

/** A command as its words, and where to run it. */
export interface Command {
  words: string[];
  in?: string;
}

/** What is known of one framework. None of this reads a file, and no migration is ever run. */
export interface Framework<Facts = unknown> {
  name: string;
  /** It is recognised by a path of this form, whose text has its `mark` if it has one. */
  files: RegExp;
  mark?: RegExp;
  /** A file beside which its commands are run. */
  home?: RegExp;
  /** The nearest such file above the migrations has a say in how they are read. */
  settings?: { file: string; read(text: string): string | undefined };
  /** A file beside the migrations' folder that it writes anew after each one. */
  dump?: RegExp;
  /** What no two migrations may share. With "parents", that is for `faultsIn` alone to say. */
  keysOn: "version" | "name" | "parents";
  /** Whether other runners have files of the same form, and may allow what this one refuses. */
  isAGuess?: boolean;
  /** What it does about a timestamp that is older than one which has run. Most just run it. */
  late?: "refuses" | "objects";
  /** What one of its `files` says, as JSON. Every one is then read. */
  read?(text: string): Facts | undefined;
  /** What a merge makes of a file that both sides have changed. Without this, the head's counts. */
  combine?(ours: Facts, theirs: Facts): Facts;
  faultsIn?(folder: MigrationFolder<Facts>): Fault[];
  generate?(draft: Draft): Command;
  /** Writes a migration that follows several heads. */
  join?(setting: Setting, ids: string[] | undefined): Command;
}
