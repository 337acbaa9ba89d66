// The page of a lead with thirty agents, on a laptop and on a phone.

import { expect } from "vitest";
import { agent, apart } from "../overview/fleet.ts";
import { test, watching } from "./watching.ts";

const nameOf = (index) => `agents/payments-team/checkout-redesign-${index}-for-the-spring-release`;

/** Whether the element is on screen, with nothing over its middle, and none of its text cut off. */
const isReadable = (locator) =>
  locator.evaluate((element) => {
    const { left, right, top, bottom, width } = element.getBoundingClientRect();
    const shown = element.ownerDocument.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    const isWhole = element.scrollWidth <= element.clientWidth + 1 && element.scrollHeight <= element.clientHeight + 1;
    return width > 0 && left >= 0 && right <= innerWidth && element.contains(shown) && isWhole;
  });

test("thirty long names and their tasks can be read, filtered, and reached by keyboard", async () => {
  const repo = await apart({});
  for (let index = 10; index < 40; index++) {
    const checkout = await repo.worktree(nameOf(index), { path: `../w${index}` });
    checkout.write({ [`area-${index % 14}/${index}.ts`]: "" });
    if (index % 10 === 7) await checkout.run(`announce 'Rework step ${index} of the checkout' --name robin-${index}`);
  }
  const { page, faults } = await watching(repo);
  const who = page.getByRole("rowheader").filter({ hasText: nameOf(27) });
  for (const width of [1280, 1100, 800]) {
    await page.setViewportSize({ width, height: 720 });
    await who.getByRole("button").focus();
    for (const part of [who.locator("b"), who.getByText("Rework step 27")]) expect(await isReadable(part)).toBe(true);
  }
  expect(await who.textContent()).toContain("robin-27");

  await page.getByRole("searchbox").fill("nobody");
  await page.getByText("No checkout matches").waitFor();
  await page.getByRole("searchbox").fill("ROBIN step 37");
  await page.getByText("1 of 31").waitFor();
  for (let tabs = 0; tabs < 3 && !(await page.locator(".who:focus").count()); tabs++) await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  expect(await page.getByRole("dialog").textContent()).toMatch(/redesign-37.*w37.*robin-37/);
  expect(faults).toEqual([]);
});

test("at 420 px a cell that is tabbed to keeps its name in view, and a subject breaks between words", async () => {
  const path = "zone/notifications/preferences/subscription_settings.ts";
  const repo = await apart({});
  const busy = Object.fromEntries(Array.from({ length: 10 }, (_, index) => [`area-${index}/a.ts`, `${index}`]));
  await agent(repo, "one", { ...busy, [path]: "1\n" });
  await agent(repo, "two", { [path]: "2\n" });
  const { page } = await watching(repo, 420);
  const who = page.getByRole("rowheader").filter({ hasText: /^ *one/ });
  await who.getByRole("button").focus();
  await page.keyboard.press("Tab");
  const cell = page.locator(":focus");
  expect(await cell.getAttribute("aria-label")).toMatch(/^one in zone.*Built twice/);
  expect([await isReadable(cell), await isReadable(who.locator("b"))]).toEqual([true, true]);

  await page.keyboard.press("Enter");
  const linesOfEachWord = await page.locator("dialog .subject code").evaluate((code) =>
    [...code.childNodes].flatMap((word) => {
      const range = new Range();
      range.selectNodeContents(word);
      return word.textContent ? range.getClientRects().length : [];
    }),
  );
  expect(linesOfEachWord).toEqual([1, 1, 1, 1, 1]);
});
