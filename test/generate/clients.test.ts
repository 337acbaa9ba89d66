import { expect, test } from "vitest";
import { PROVIDER_FILES, SKILL_FOLDERS, TASK_LISTS } from "../../src/generate/locations.ts";
import { DERIVED_DRIVER } from "../../src/git/derived-driver.ts";

// The driver is spelled out, since a release knows its own by the exact text in a clone's configuration.
test("the merge driver knows every place where a client reads a generated file", () => {
  const places = [...PROVIDER_FILES, ...TASK_LISTS, ...SKILL_FOLDERS.map((folder) => `${folder}/*/SKILL.md`)];
  expect(places.filter((place) => !DERIVED_DRIVER.includes(place))).toEqual([]);
});
