// The two sides of a concern, and what becomes of them while the repository changes.

import { expect } from "vitest";
import { agent, apart, fiveInTwoPlaces, lines } from "../overview/fleet.ts";
import { repository } from "../support/repository.ts";
import { test, watching } from "./watching.ts";

const concernOn = (page, text) => page.locator(".concern button", { hasText: text });

async function opened(repo, text) {
  const watched = await watching(repo);
  await concernOn(watched.page, text).click();
  const dialog = watched.page.getByRole("dialog");
  await dialog.getByText("Reading…").first().waitFor({ state: "detached" });
  return { ...watched, dialog };
}

async function twoWhoCollide() {
  const repo = await apart({});
  const checkouts = [await repo.worktree("one"), await repo.worktree("two")];
  for (const [index, checkout] of checkouts.entries()) checkout.write({ "src/retry.ts": `version ${index}\n` });
  return { repo, two: checkouts[1] };
}

test("rows stop being lit when their concern is resolved under the pointer", async () => {
  const { repo, two } = await twoWhoCollide();
  const { page } = await watching(repo);
  await concernOn(page, "src/retry.ts").hover();
  await expect.poll(() => page.locator("tr.pointed").count()).toBe(2);
  two.write({ "src/retry.ts": null });
  await page.getByText("Nothing needs attention").waitFor();
  expect(await page.locator("tr.pointed").count()).toBe(0);
});

test("a dialog follows its concern when a third holder joins, and keeps the focus to the end", async () => {
  const { repo, two } = await twoWhoCollide();
  const { page, dialog } = await opened(repo, "src/retry.ts");
  await dialog.getByLabel("The two sides").focus();
  const third = await repo.worktree("a-third");
  third.write({ "src/retry.ts": "version 3\n" });
  await dialog.getByText("a-third, one and two").waitFor();
  expect(await dialog.locator("mark").allTextContents()).toEqual(["version 0", "version 1"]);
  expect(await page.locator(":focus").getAttribute("aria-label")).toBe("The two sides");
  await dialog.getByLabel("Right side").selectOption({ label: "a-third" });
  await dialog.getByText("version 3").waitFor();
  await page.keyboard.press("Escape");
  await dialog.waitFor({ state: "detached" });
  expect(await page.locator(":focus").textContent()).toContain("a-third, one and two");

  await page.keyboard.press("Enter");
  await dialog.getByLabel("The two sides").focus();
  for (const checkout of [two, third]) checkout.write({ "src/retry.ts": null });
  await dialog.getByText("No longer a concern").waitFor();
  expect(await page.locator("dialog:focus-within").count()).toBe(1);
  await page.keyboard.press("Escape");
  await dialog.waitFor({ state: "detached" });
  expect(await page.locator(":focus").getAttribute("aria-label")).toBe("Findings");
});

const RENAMES = {
  "in one place": { edits: { 2: "theirs" }, commits: true },
  "in two places": { edits: { 27: "theirs" }, commits: true },
  "and has not committed it": { edits: { 2: "theirs" }, commits: false },
};

for (const [name, { edits, commits }] of Object.entries(RENAMES)) {
  test(`one side renames a file that both edit ${name}, and each is shown under its own name`, async () => {
    const repo = await apart({ "src/old.ts": lines("a") });
    await agent(repo, "one", { "src/old.ts": lines("a", { 2: "ours" }) });
    const two = await repo.worktree("two");
    two.write({ "src/old.ts": null, "lib/new.ts": lines("a", edits) });
    if (commits) await two.commit();
    const { page, dialog } = await opened(repo, "one and two");
    expect(await page.locator(".concern").count()).toBe(1);
    expect((await dialog.getByRole("columnheader").allTextContents()).join()).toMatch(/^onesrc\/old.ts,twolib\/new.ts/);
    expect(await dialog.locator("mark").allTextContents()).toEqual(expect.arrayContaining(["ours", "theirs"]));
  });
}

const latin1 = (text) => Buffer.from(text, "latin1");
const LOOKALIKES = {
  "line ends": ["a\nb\n", "a\r\nb\r\n", "2 lines differ only in line ends: LF on the left, CRLF on the right"],
  "the last line end": ["a\nb\n", "a\nb", "1 line differs only in line ends: LF on the left, none on the right"],
  "Latin-1 letters": [latin1("café\n"), latin1("cafè\n"), "caf\\xE9caf\\xE8"],
  "the encoding": ["café\n", latin1("café\n"), "cafécaf\\xE9"],
  "a byte order mark": ["a\n", "\uFEFFa\n", "a\\xEF\\xBB\\xBFa"],
};

for (const [name, [one, two, shown]] of Object.entries(LOOKALIKES)) {
  test(`files that differ only in ${name} are not shown as equal`, async () => {
    const repo = await apart({ "notes.txt": "first\n" });
    (await repo.worktree("one")).write({ "notes.txt": one });
    (await repo.worktree("two")).write({ "notes.txt": two });
    const { dialog } = await opened(repo, "notes.txt");
    expect(await dialog.locator("tbody tr").last().textContent()).toBe(shown);
  });
}

test("of five who edit one file in two places, only the pairs that conflict are offered, with their lines", async () => {
  const { page, dialog } = await opened(await fiveInTwoPlaces(), "a, b and c would conflict at line 3");
  const pairs = dialog.getByRole("list", { name: "Pairs that conflict" }).getByRole("button");
  expect(await pairs.allTextContents()).toEqual(["a and b line 3", "a and c line 3", "b and c line 3"]);
  await pairs.last().click();
  await dialog.getByText("by c").waitFor();
  expect(await dialog.locator(".conflicts").allTextContents()).toEqual(["by b", "by c"]);
  expect(await dialog.getByRole("combobox").count()).toBe(0);
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "e in src: Merge conflict" }).click();
  expect(await pairs.allTextContents()).toEqual(["d and e line 28"]);
});

test("where three do the same work in one file, the picker tells the pairs apart", async () => {
  const repo = await repository({ "limits.ts": lines("limit") });
  for (const [index, name] of ["one", "two", "six"].entries()) {
    const edit = { "limits.ts": lines("limit", { [index * 10]: `const backoffLimit = ${name};` }) };
    await (await repo.worktree(name)).commit(edit, `Cap the retry backoff at ${name}\n\nFixes #12`);
  }
  const { dialog } = await opened(repo, "likely the same work");
  const labels = await dialog.getByLabel("File", { exact: true }).locator("option").allTextContents();
  expect(labels).toEqual(Array(2).fill(expect.stringMatching(/^limits\.ts — \w+ and \w+$/)));
  expect(new Set(labels).size).toBe(2);
});
