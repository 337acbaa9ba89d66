// Every framework that is known. To add one, describe it here; those that have more to say have a file of their own.

import { groupBy } from "../../core/collections.ts";
import { nameOf, parentOf } from "../../core/paths.ts";
import { excerpt } from "../../core/text.ts";
import { alembic } from "./alembic.ts";
import { django } from "./django.ts";
import { drizzle } from "./drizzle.ts";
import type { Fault, Framework, MigrationFolder } from "./framework.ts";

/** The name after the version is a class's or a module's, so it is unique too. */
function namesTwice({ dir, paths }: MigrationFolder<unknown>): Fault[] {
  const own = paths.filter((path) => parentOf(path) === dir && /^\d+_.*\.(rb|exs)$/.test(nameOf(path)));
  return [...groupBy(own, (path) => nameOf(path).replace(/^\d+_|\..*/g, ""))].flatMap(([name, alike]): Fault[] =>
    alike.length > 1 ? [{ kind: "twice", key: name, paths: alike, text: `the name ${excerpt(name)} twice` }] : [],
  );
}

/** The first that fits a file is its framework. */
export const FRAMEWORKS: readonly Framework[] = [
  alembic,
  django,
  drizzle,
  {
    name: "Rails",
    files: /\.rb$/,
    home: /(^|\/)Gemfile$/,
    dump: /^(schema\.rb|structure\.sql)$/,
    keysOn: "version",
    faultsIn: namesTwice,
    generate: ({ name }) => ({ words: ["bin/rails", "generate", "migration", name] }),
  },
  {
    name: "Ecto",
    files: /\.exs$/,
    home: /(^|\/)mix\.exs$/,
    keysOn: "version",
    faultsIn: namesTwice,
    generate: ({ name }) => ({ words: ["mix", "ecto.gen.migration", name] }),
  },
  {
    name: "Supabase",
    files: /(^|\/)supabase\/migrations\/[^/]+\.sql$/,
    keysOn: "version",
    late: "objects",
    generate: ({ name, dir }) => ({ words: ["supabase", "migration", "new", name], in: parentOf(parentOf(dir)) }),
  },
  {
    name: "goose",
    files: /\.(sql|go)$/,
    mark: /^--\s*\+goose\s+up\b|\bgoose\.Add\w*Migration|pressly\/goose/im,
    keysOn: "version",
    late: "refuses",
    generate: ({ folder, name, extension, digits }) => ({
      words: ["goose", "-dir", folder, ...(digits ? ["-s"] : []), "create", name, extension],
    }),
  },
  {
    name: "dbmate",
    files: /\.sql$/,
    mark: /^--\s*migrate:up\b/m,
    dump: /^schema\.sql$/,
    keysOn: "version",
    generate: ({ folder, name }) => ({ words: ["dbmate", "--migrations-dir", folder, "new", name] }),
  },
  { name: "Flyway", files: /(^|\/)[VU]\d[\d._]*__[^/]*$/, keysOn: "version", late: "objects" },
  // Others write these pairs too, so no command is given.
  { name: "golang-migrate", files: /\.(up|down)\.\w+$/, isAGuess: true, keysOn: "version", late: "objects" },
  // Prisma, Knex, Sequelize, TypeORM, Laravel, Entity Framework.
  { name: "its framework", files: /\.([cm]?[jt]s|php|cs)$|\/migration\.sql$/, isAGuess: true, keysOn: "name" },
];
