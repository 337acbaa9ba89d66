import { mkdirSync, renameSync } from "node:fs";
import { expect } from "vitest";
import { agent, twoMachines } from "../overview/fleet.ts";
import { LIMITER, shop, THROTTLE } from "../similar/support.ts";
import { repository } from "../support/repository.ts";
import { serving } from "./serving.ts";
import { test, watching } from "./watching.ts";

test("an announcement appears without a reload, and its <script> is shown as text", async () => {
  const repo = await repository();
  const { page, faults } = await watching(repo);
  await page.getByText("Nobody is changing anything yet").waitFor();
  await page.evaluate("window.mark = 'same page'");
  const intent = "<script>window.mark = 'ran'</script><img src=x>";
  await repo.run(["announce", intent, "--scope", "src/<b>"]);
  await page.getByText(intent).waitFor();
  expect(await page.getByRole("columnheader").last().textContent()).toBe("src/<b>");
  expect(await page.locator("main script, main img").count()).toBe(0);
  expect([await page.evaluate("window.mark"), faults]).toEqual(["same page", []]);
});

test("a file that is merely written marks the map, and the keyboard opens its two sides", async () => {
  const repo = await repository();
  await agent(repo, "one", { "src/retry.ts": "same\n<i>five</i> times\nend\n" });
  const two = await repo.worktree("two");
  const { page, faults } = await watching(repo);
  await page.getByText("Nothing needs attention").waitFor();
  two.write({ "src/retry.ts": "same\nthree times\nend\n" });
  await page.getByRole("button", { name: "two in src: Built twice" }).waitFor();

  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  const marked = page.getByRole("dialog").locator("mark");
  await marked.first().waitFor();
  expect((await marked.allTextContents()).sort()).toEqual(["<i>five</i> times", "three times"]);
  two.write({ "src/retry.ts": "same\nfour times\nend\n" });
  await marked.getByText("four times").waitFor();

  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  expect(await page.locator(":focus").textContent()).toContain("src/retry.ts");
  expect(faults).toEqual([]);
});

test("a sequence shows who holds each number, and a number taken twice opens both documents", async () => {
  const repo = await repository({ "docs/adr/0001-start.md": "# Start\n" });
  await agent(repo, "one", { "docs/adr/0002-queues.md": "# Queues\n" });
  await agent(repo, "two", { "docs/adr/0002-caches.md": "# Caches\n" });
  await (await repo.worktree("three")).run("adr next --reserve --offline");
  const { page } = await watching(repo);
  expect(await page.locator(".sequence li").allTextContents()).toEqual([
    "0001merged",
    "0002onetwo",
    "0003threereserved",
    "0004next free",
  ]);
  await page.getByRole("button", { name: "0002, taken twice" }).click();
  await page.locator("mark").first().waitFor();
  expect(await page.locator("mark").allTextContents()).toEqual(["# Queues", "# Caches"]);
});

test("a peer on another machine appears once it is fetched", async () => {
  const { repo, server } = await twoMachines();
  const { page } = await watching(repo);
  await server.run("announce 'Rebuild search' --scope src/search");
  await repo.run("sync");
  await page.getByText("On other machines").waitFor();
  expect(await page.getByRole("row").last().textContent()).toContain("Rebuild search");
});

test("it says when the repository cannot be read or the server is gone, and recovers from both", async () => {
  const repo = await repository();
  const { page, server } = await watching(repo);
  renameSync(repo.root, `${repo.root}.away`);
  await page.getByRole("alert").getByText("could not be read").waitFor();
  expect(await page.getByRole("status").textContent()).toBe("stale");
  renameSync(`${repo.root}.away`, repo.root);
  await page.getByRole("alert").waitFor({ state: "detached" });
  await server.stop();
  await page.getByRole("alert").getByText("not answering").waitFor();
  await serving(repo, `--port ${server.port}`);
  await page.getByRole("alert").waitFor({ state: "detached" });
  expect(await page.getByRole("status").textContent()).toBe("live");
});

test("what could not be measured is never shown as calm, in light or dark", async () => {
  const { page } = await watching(await repository(null));
  await page.getByText("Could not measure").waitFor();
  expect(await page.getByText("Nothing needs attention").count()).toBe(0);
  const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await background()).not.toBe(light);
});

test("one thing under two names is a concern, which opens the two files side by side", async () => {
  const repo = await shop(THROTTLE);
  const { page, faults } = await watching(repo);
  await page.getByText("Nothing needs attention").waitFor();
  repo.write({ "lib/limiter.ts": LIMITER });
  await page.getByRole("button", { name: "mine in lib: Likely the same work" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByText("this.capacity >= tokens").waitFor();
  await dialog.getByText("private left = 0").waitFor();
  expect(await dialog.getByRole("columnheader").allTextContents()).toEqual([
    "minelib/limiter.ts · not committed",
    "throttlesrc/throttle/bucket.ts",
  ]);
  expect(faults).toEqual([]);
});

test("it carries on when the checkout that it was started in is removed", async () => {
  const repo = await repository({ "docs/adr/0001-start.md": "# Start\n" });
  const { page } = await watching(await repo.worktree("first"));
  await repo.git("worktree remove ../first");
  await agent(repo, "one", { "docs/adr/0002-queues.md": "# Queues\n" });
  await agent(repo, "two", { "docs/adr/0002-caches.md": "# Caches\n" });
  await page.getByRole("button", { name: "0002, taken twice" }).click();
  await page.locator("mark").getByText("# Caches").waitFor();
  expect(await page.getByRole("status", { includeHidden: true }).textContent()).toBe("live");
});

test("a server that is suspended is not called live", async () => {
  const { page, server } = await watching(await repository());
  server.signal("SIGSTOP");
  await page.getByRole("alert").getByText("not answering").waitFor();
  expect(await page.getByRole("status").textContent()).toBe("disconnected");
  server.signal("SIGCONT");
  await page.getByRole("status").getByText("live").waitFor();
});

test("a file is noticed in a folder that was made empty, or removed and made again", async () => {
  const repo = await repository({ "src/a.ts": "a\n" });
  const { page } = await watching(repo);
  const changed = (place, files) => page.getByRole("img", { name: `main in ${place}: ${files} changed` }).waitFor();
  mkdirSync(repo.path("lib/deep/er"), { recursive: true });
  repo.write({ src: null, "top.ts": "" });
  await changed("top level", "1 file");
  repo.write({ "lib/deep/er/b.ts": "b\n" });
  await changed("lib/deep/er", "1 file");
  repo.write({ "src/a.ts": "a\n", "second.ts": "" });
  await changed("top level", "2 files");
  repo.write({ "src/a.ts": "edited\n" });
  await changed("src", "1 file");
});

test("an open question and a checkout that has landed each come with a command", async () => {
  const repo = await repository();
  const [done, asking] = [await agent(repo, "done", { "a.ts": "1" }), await repo.worktree("asking")];
  const { page } = await watching(repo);
  await repo.squash("done");
  await asking.run(["question", "add", "May <b>exports</b> be retried?"]);
  for (const text of ["May <b>exports</b> be retried?", "holds nothing else"]) {
    const concern = page.locator(".concern", { hasText: text });
    const command = await concern.locator(".remedy code").textContent();
    expect(await repo.sh(command, { cwd: "../asking" })).toMatchObject({ exit: 0 });
    await concern.waitFor({ state: "detached" });
  }
  expect(done.exists("")).toBe(false);
});

test("a removal is taken back when an ignored file appears in that checkout", async () => {
  const repo = await repository({ ".gitignore": ".env\n", "src/a.ts": "a" });
  const done = await agent(repo, "done", { "b.ts": "1" });
  await repo.squash("done");
  const { page } = await watching(repo);
  await page.getByText("holds nothing else").waitFor();
  await repo.run("announce 'A change that the page shows'");
  await page.getByText("A change that the page shows").waitFor();
  done.write({ "src/.env": "KEY=1\n" });
  await page.getByText("it holds src/.env").waitFor();
  expect(await page.getByText("worktree remove").count()).toBe(0);
});

test("a worktree that is made anew in the same folder is followed too", async () => {
  const repo = await repository();
  await repo.worktree("first", { path: "../slot" });
  const { page, server } = await watching(repo);
  await repo.run("announce 'A change that the page shows'");
  await page.getByText("A change that the page shows").waitFor();
  // So that no look falls between the two.
  server.signal("SIGSTOP");
  await repo.git("worktree remove ../slot");
  const second = await repo.worktree("second", { path: "../slot" });
  server.signal("SIGCONT");
  await page.getByRole("rowheader", { name: "second" }).waitFor();
  second.write({ "new.ts": "" });
  await page.getByRole("img", { name: "second in top level: 1 file changed" }).waitFor();
});
