import { nameOf, parentOf } from "../../core/paths.ts";
import type { Command, Fault, Framework, MigrationFolder, Setting } from "./framework.ts";
import { faultsOfGraph } from "./heads.ts";
import { assigned, type Literal, statementsIn } from "./python.ts";

interface Script {
  id: string;
  parents?: string[] | undefined;
  labels: string[];
}

export const alembic: Framework<Script> = {
  name: "Alembic",
  files: /\.py$/,
  mark: /^(down_)?revision\s*[:=]/m,
  home: /(^|\/)alembic\.ini$/,
  settings: {
    file: "alembic.ini",
    read: (text) => /^(version_locations(?=\s*=)|recursive_version_locations(?=\s*=\s*true))/im.exec(text)?.[1],
  },
  keysOn: "parents",
  read,
  faultsIn,
  generate: (draft) => command(draft, "revision", "-m", draft.name),
  join: (setting, ids) =>
    command(setting, "merge", ...(ids ? ["-m", "merge", "--", ...ids] : ["heads", "-m", "merge"])),
};

/** Subfolders count where the settings name more than one place. Elsewhere they hold what has been put away. */
function faultsIn({ dir, files, settings }: MigrationFolder<Script>): Fault[] {
  const top = [...files].filter(([path]) => parentOf(path) === dir);
  const faults = faultsOfGraph(
    (settings || top.length === 0 ? [...files] : top).map(([path, script]) => ({
      path,
      id: script?.id ?? nameOf(path).split(/[_.]/)[0] ?? "",
      parents: script?.parents,
      labels: script?.labels ?? [],
    })),
  );
  // A parent may be in another of those places.
  return settings?.value === "version_locations" ? faults.filter(({ kind }) => kind !== "order") : faults;
}

/** Flask-Migrate keeps alembic.ini in its `migrations` folder, and has a command of its own. */
const command = ({ home, folder }: Setting, ...words: string[]): Command =>
  nameOf(home) === "migrations" && folder === "versions"
    ? { words: ["flask", "db", ...words], in: parentOf(home) }
    : { words: ["alembic", ...words] };

function read(text: string): Script | undefined {
  const statements = statementsIn(text) ?? [];
  const id = assigned(statements, "revision");
  const [parents, labels] = ["down_revision", "branch_labels"].map((name) => namesIn(assigned(statements, name, null)));
  return typeof id === "string" ? { id, parents, labels: labels ?? [] } : undefined;
}

function namesIn(value: Literal | undefined): string[] | undefined {
  const items = value === null || value === "" ? [] : Array.isArray(value) ? value : [value];
  return items.every((item) => typeof item === "string") ? items : undefined;
}
