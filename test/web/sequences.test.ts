import { expect } from "vitest";
import { agent, apart } from "../overview/fleet.ts";
import { test, watching } from "./watching.ts";

const START = { "docs/adr/0001-start.md": "# Start\n" };
const chipsOn = (page) => page.locator(".sequence li").allTextContents();

test("the next free number is the one that adr next gives, past a number that was withdrawn", async () => {
  const repo = await apart({ ...START, "specs/001-login/spec.md": "# Login\n" });
  await repo.branch("dropped", { "docs/adr/0005-queues.md": "# Queues\n" }, { "docs/adr/0005-queues.md": null });
  const { page } = await watching(repo);
  expect((await repo.json("adr next --offline")).data.next).toBe("0006");
  expect(await chipsOn(page)).toEqual(["0001merged", "0006next free", "001merged", "002next free"]);
});

test("a reservation is shown before there is a folder, and says when its holder is gone", async () => {
  const repo = await apart({});
  for (const name of ["stays", "leaves"]) await (await repo.worktree(name)).run("adr next --reserve --offline");
  const { page } = await watching(repo);
  expect(await chipsOn(page)).toEqual(["0001staysreserved", "0002leavesreserved", "0003next free"]);
  await repo.git("worktree remove --force ../leaves");
  await page.getByText("holder gone").waitFor();
  expect(await chipsOn(page)).toEqual(["0001staysreserved", "0002leavesreserved, holder gone", "0003next free"]);
});

test("two holders of one file name are both shown, and taken twice only if each wrote its own", async () => {
  const repo = await apart(START);
  await agent(repo, "one", { "docs/adr/0002-queues.md": "# Ours\n" });
  await agent(repo, "two", { "docs/adr/0002-queues.md": "# Theirs\n" });
  for (const name of ["six", "ten"]) await agent(repo, name, { "docs/adr/0003-same.md": "# Same\n" });
  const { page } = await watching(repo);
  expect(await chipsOn(page)).toEqual(["0001merged", "0002onetwo", "0003sixten", "0004next free"]);
  expect(await page.locator(".contested .number").allTextContents()).toEqual(["0002"]);
  await page.getByRole("button", { name: "0002, taken twice" }).click();
  await page.locator("mark").getByText("# Theirs").waitFor();
});
