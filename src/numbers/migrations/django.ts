import { groupBy } from "../../core/collections.ts";
import { nameOf, parentOf } from "../../core/paths.ts";
import type { Framework, MigrationFolder } from "./framework.ts";
import { faultsOfGraph, type Revision } from "./heads.ts";
import { assigned, type Literal, statementsIn } from "./python.ts";

type Reference = [app: string, name: string];

const KEYS = ["dependencies", "run_before", "replaces"] as const;
type Migration = Record<(typeof KEYS)[number], Reference[]>;

export const django: Framework<Migration> = {
  name: "Django",
  files: /\.py$/,
  mark: /^class\s+Migration\s*\(\s*[\w.]*migrations\.Migration\b|^(from|import) django\.db\b.*\bmigrations\b/m,
  home: /(^|\/)manage\.py$/,
  settings: {
    file: "apps.py",
    read(text) {
      const [first, second] = text.matchAll(/^[ \t]+label\s*(?::\s*str\s*)?=\s*["'](\w+)["']/gm);
      return second ? undefined : first?.[1];
    },
  },
  keysOn: "parents",
  read,
  faultsIn: (folder) => faultsOfGraph(revisionsIn(folder)),
  // Without an app's label, which only the settings know for certain, it looks at every app.
  generate: () => ({ words: ["python3", "manage.py", "makemigrations"] }),
  join: () => ({ words: ["python3", "manage.py", "makemigrations", "--merge", "--noinput"] }),
};

function read(text: string): Migration | undefined {
  const statements = statementsIn(text) ?? [];
  const start = statements.findLastIndex(
    ({ indent, tokens }) => indent === 0 && tokens[0] === "class" && tokens[1] === "Migration",
  );
  const end = statements.findIndex(({ indent }, index) => index > start && indent === 0);
  const body = statements.slice(start + 1, end === -1 ? undefined : end);
  const isChanged = statements.some(({ tokens }) => tokens[0] === "Migration" && KEYS.some((key) => tokens[2] === key));
  if (start === -1 || isChanged) return undefined;
  // A base class of the project's own may have dependencies.
  const isPlain = statements[start]?.tokens.join("").includes("migrations.Migration)");
  const [dependencies, run_before, replaces] = KEYS.map((key) =>
    referencesIn(assigned(body, key, isPlain || key !== "dependencies" ? [] : undefined)),
  );
  return dependencies && run_before && replaces && { dependencies, run_before, replaces };
}

function referencesIn(value: Literal | undefined): Reference[] | undefined {
  if (!Array.isArray(value)) return undefined;
  // That is the first migration of the app with the user model.
  const named = value.filter(
    (item) => !(item && typeof item === "object" && "call" in item && item.call === "swappable_dependency"),
  );
  const isReference = (item: Literal): item is Reference =>
    Array.isArray(item) && item.length === 2 && item.every((part) => typeof part === "string");
  return named.every(isReference) ? named.filter(([, name]) => !/^__(first|latest)__$/.test(name)) : undefined;
}

const idOf = (path: string): string => nameOf(path).slice(0, -".py".length);

/** A squashed migration stands for those that it replaces, as it does on a new database. */
function revisionsIn(folder: MigrationFolder<Migration>): Revision[] {
  const app = labelOf(folder);
  const own = (references: readonly Reference[] = []) =>
    references.flatMap(([label, name]) => (label === app ? name : []));
  const files = [...folder.files];
  const squashedInto = new Map(
    files.flatMap(([path, migration]) => own(migration?.replaces).map((name) => [name, idOf(path)])),
  );
  const current = (name: string) => {
    const seen = new Set([name]);
    for (const each of seen) seen.add(squashedInto.get(each) ?? each);
    return [...seen].at(-1) ?? name;
  };
  const links = files.flatMap(([path, migration]) => [
    ...own(migration?.dependencies).map((parent) => ({ child: idOf(path), parent })),
    ...own(migration?.run_before).map((child) => ({ child, parent: idOf(path) })),
  ]);
  const parents = groupBy(
    links.filter(({ child, parent }) => child === parent || current(child) !== current(parent)),
    ({ child }) => current(child),
  );
  return files.flatMap(([path, migration]) => {
    const id = idOf(path);
    return current(id) === id
      ? { path, id, parents: migration && (parents.get(id) ?? []).map(({ parent }) => current(parent)) }
      : [];
  });
}

const BUILT_IN = ["admin", "auth", "contenttypes", "flatpages", "redirects", "sessions", "sites"];

/** Where apps.py does not say, the app's folder names it, unless its migrations know each other by a label that is no other app's. */
function labelOf({ dir, files, settings, around }: MigrationFolder<Migration>): string | undefined {
  if (settings && parentOf(settings.path) === parentOf(dir)) return settings.value;
  const usual = nameOf(nameOf(dir) === "migrations" ? parentOf(dir) : dir);
  const names = new Set([...files.keys()].map(idOf));
  const votes = new Map([[usual, 0]]);
  for (const [path, migration] of files) {
    for (const [label, name] of migration?.dependencies ?? [])
      votes.set(label, (votes.get(label) ?? 0) + (names.has(name) && name !== idOf(path) ? 1 : -1));
  }
  const isAnothers = (label: string) =>
    label !== usual && around().some((path) => `/${path}`.includes(`/${label}/migrations/`));
  const ranked = [...votes].sort(([, one], [, other]) => other - one);
  return ranked.find(
    ([label, score]) => (score > 0 || (label === usual && !BUILT_IN.includes(label))) && !isAnothers(label),
  )?.[0];
}
