// The real Django is the judge.

import { expect } from "vitest";
import { testWith } from "../support/programs.ts";
import { repository } from "../support/repository.ts";
import { diverged, django, followRemedy, passesMerged, withPythonOf } from "./support.ts";

const test = testWith("django-admin");

const PROJECT = {
  "backend/manage.py": `import os, sys
os.environ["DJANGO_SETTINGS_MODULE"] = "settings"
from django.core.management import execute_from_command_line
execute_from_command_line(sys.argv)
`,
  "backend/settings.py": `INSTALLED_APPS = ["django.contrib.contenttypes", "django.contrib.auth", "shop", "stock"]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
`,
  ...Object.fromEntries(
    ["shop", "stock"].flatMap((app) => ["", "migrations/"].map((dir) => [`backend/${app}/${dir}__init__.py`, ""])),
  ),
};
const MIGRATE = "python3 backend/manage.py migrate";
const shop = (files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`backend/shop/migrations/${name}.py`, text]));
const START = {
  ...PROJECT,
  ...shop({ "0001_a": django([]), "0002_b": django(["0001_a"]) }),
  "backend/stock/migrations/0001_a.py": django([]),
};
const THEIRS = shop({ "0003_theirs": django(["0002_b"]) });

const CASES = {
  "one number twice": [THEIRS, shop({ "0003_mine": django(["0002_b"]) }), false],
  "a rename to a free number": [THEIRS, shop({ "0004_mine": django(["0002_b"]) }), false],
  "no number at all": [THEIRS, shop({ add_prices: django(["0002_b"]) }), false],
  "two heads of its own": [{}, shop({ "0003_x": django(["0002_b"]), "0004_y": django(["0002_b"]) }), false],
  "one number twice, in a line": [THEIRS, shop({ "0003_mine": django(["0003_theirs"]) }), true],
  "an earlier number that follows the last": [THEIRS, shop({ "0001_mine": django(["0003_theirs"]) }), true],
  "a merge migration": [
    THEIRS,
    shop({ "0003_mine": django(["0002_b"]), "0004_merge": django(["0003_mine", "0003_theirs"]) }),
    true,
  ],
  "a merge migration that the base has passed": [
    { ...THEIRS, ...shop({ "0004_later": django(["0003_theirs"]) }) },
    shop({ "0003_mine": django(["0002_b"]), "0004_merge": django(["0003_mine", "0003_theirs"]) }),
    false,
  ],
  "another app's migration": [
    THEIRS,
    { "backend/stock/migrations/0002_b.py": django([["stock", "0001_a"], "0002_b"]) },
    true,
  ],
  "only another app's namesake as its parent": [
    {},
    { "backend/stock/migrations/0002_x.py": django(["0001_a"]) },
    false,
  ],
  run_before: [THEIRS, shop({ "0003_mine": django(["0002_b"], 'run_before = [("shop", "0003_theirs")]') }), true],
  "a squash": [
    THEIRS,
    shop({ "0001_squashed_0002_b": django([], 'replaces = [("shop", "0001_a"), ("shop", "0002_b")]') }),
    true,
  ],
  "a parent that the base has squashed away": [
    shop({ "0001_a": null, "0002_b": null, "0001_squashed": django([]) }),
    shop({ "0003_mine": django(["0002_b"]) }),
    false,
  ],
  "the removal of what the base has built on": [THEIRS, shop({ "0002_b": null }), false],
  "an edit that cuts the line": [{}, shop({ "0002_b": django([]) }), false],
  "a circle": [{}, shop({ "0001_a": django(["0002_b"]) }), false],
  "comments, strings, a BOM and CRLF": [
    {},
    shop({
      "0003_mine": `\uFEFF"""dependencies = [("shop", "0001_a")]"""\n${django([]).replace(
        "[]",
        "(\n        migrations.swappable_dependency(settings.AUTH_USER_MODEL),\n        # ('shop', '0001_a'),\n        ('shop', '0002_b'),  # ] '\n        ('auth', '__first__'),\n    )",
      )}`.replaceAll("\n", "\r\n"),
    }),
    true,
  ],
};

for (const [name, [theirs, mine, isSound]] of Object.entries(CASES)) {
  test(`the gate and Django agree on ${name}`, async () => {
    const repo = withPythonOf(await diverged(START, theirs, mine), "django-admin");
    const { exit, warning } = await repo.json("gate adr-collision");
    expect([await passesMerged(repo, MIGRATE), exit, warning]).toEqual([isSound, isSound ? 0 : 10, []]);
  });
}

const model = (name) => ({
  [`backend/shop/models/${name}.py`]: `from django.db import models\nclass ${name}(models.Model):\n    pass\n`,
});
const LOADER =
  "import importlib, pkgutil\nfor each in pkgutil.iter_modules(__path__):\n    importlib.import_module(f'{__name__}.{each.name}')\n";

for (const [name, flags, save] of [
  ["committed", "", "git add -A; git commit -qm mine"],
  ["not committed", "", "true"],
  ["of the base's very name", "-n auto", "git add -A; git commit -qm mine"],
]) {
  test(`after the remedy for a generated migration that is ${name}, both pass`, async () => {
    const label =
      "from django.apps import AppConfig\nclass Config(AppConfig):\n    name = 'shop'\n    label = 'store'\n";
    const files = {
      ...PROJECT,
      "backend/shop/apps.py": label,
      "backend/shop/models/__init__.py": LOADER,
      ...model("Order"),
    };
    const repo = withPythonOf(await repository(files), "django-admin");
    const generate = `python3 backend/manage.py makemigrations ${flags}`;
    await repo.sh(`${generate}; git add -A; git commit -qm start; git branch mine`);
    repo.write(model("Tag"));
    await repo.sh(`${generate}; git add -A; git commit -qm theirs; git switch -q mine`);
    repo.write(model("Price"));
    await repo.sh(`${generate}; ${save}`);
    await followRemedy(repo);
    await repo
      .sh(`${MIGRATE}; python3 backend/manage.py makemigrations --check`)
      .then(({ exit, output }) => expect(exit, output).toBe(0));
    expect((await repo.run("gate adr-collision collision-check")).exit).toBe(0);
    await repo.git("branch -f main mine");
    expect(await repo.json("number check")).toMatchObject({ exit: 0, warning: [], data: { duplicates: [] } });
  });
}
