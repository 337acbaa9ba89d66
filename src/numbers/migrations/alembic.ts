import { nameOf, parentOf } from "../../core/paths.ts";
import type { Command, Framework, Setting } from "./framework.ts";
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
  keysOn: "parents",
  read,
  faultsIn: ({ files }) =>
    faultsOfGraph(
      [...files].map(([path, script]) => ({
        path,
        id: script?.id ?? nameOf(path).split(/[_.]/)[0] ?? "",
        parents: script?.parents,
        labels: script?.labels ?? [],
      })),
    ),
  generate: (draft) => command(draft, "revision", "-m", draft.name),
  join: (setting, ids) =>
    command(setting, "merge", ...(ids ? ["-m", "merge", "--", ...ids] : ["heads", "-m", "merge"])),
};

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
