import { expect, test } from "vitest";
import { isCache } from "../support/cache.ts";
import { mockGitHub, mockGitLab } from "../support/forge.ts";
import { testWith } from "../support/programs.ts";
import { decisions, next, withOneDecision } from "./support.ts";

test("no number is issued again, wherever it is or once was", async () => {
  const repo = await withOneDecision();
  const expectNext = async (number, holder) =>
    expect((await repo.run("adr next --offline")).stdout).toMatch(RegExp(`${number} is next, after \\d+ in ${holder}`));
  expect((await repo.run("adr next --offline")).stdout).toBe(
    "OK adr  docs/adr — 0002 is next, after 0001 (base main, 1 checkout, 1 branch, offline)\n",
  );

  await repo.git("switch -qc old");
  const longAgo = new Date(Date.now() - 60 * 86_400_000).toISOString();
  await repo.commit(decisions("0003-old"), "old", { env: { GIT_AUTHOR_DATE: longAgo, GIT_COMMITTER_DATE: longAgo } });
  await repo.git("switch -q main");
  await expectNext("0004", "old");

  await repo.branch("tagged", decisions("0004-tagged"));
  await repo.sh("git tag -am kept kept tagged; git branch -qD tagged");
  await expectNext("0005", "the tag kept");

  await repo.branch("withdrawn", decisions("0005-withdrawn"), { "docs/adr/0005-withdrawn.md": null });
  await expectNext("0006", "the history of withdrawn");

  repo.write(decisions("0006-stashed"));
  await repo.sh("git stash -qu; echo x > later; git stash -qu");
  await expectNext("0007", "a stash");

  (await repo.worktree("sibling")).write(decisions("0007-sibling"));
  await expectNext("0008", "the checkout .*sibling");

  repo.write(decisions("0008-here"));
  await expectNext("0009", "this checkout");

  expect(await next(repo, "adr next --reserve")).toBe("0009");
  await expectNext("0010", "a reservation by main");

  expect((await repo.json("adr next --offline")).data.sources).toMatchObject([
    { name: "this checkout", reached: true, highest: "0008" },
    { name: "other checkouts", reached: true, highest: "0007" },
    { name: "refs", reached: true, highest: "0006" },
    { name: "reservations", reached: true, highest: "0009" },
    { name: "pull requests", reached: false, reason: expect.stringContaining("offline") },
  ]);
});

test("a number that was only ever written in a merge commit is seen", async () => {
  const repo = await withOneDecision();
  await repo.branch("side", { side: "1" });
  await repo.start("merged", { other: "1" });
  await repo.git("merge -q --no-commit side");
  await repo.commit(decisions("0005-in-the-merge"));
  await repo.git("switch -q main");
  expect(await next(repo)).toBe("0006");
});

test("asking writes nothing, and --quiet prints the number alone", async () => {
  const repo = await withOneDecision();
  const listing = async () => (await repo.sh("find . | sort")).stdout.split("\n").filter((path) => !isCache(path));
  const before = await listing();
  expect(await repo.run("adr next --offline --quiet")).toMatchObject({ exit: 0, output: "0002\n" });
  for (const command of ["adr list", "adr check"]) expect((await repo.run(command)).exit).toBe(0);
  expect(await listing()).toEqual(before);
});

test("placeholders claim nothing, and set no example for padding", async () => {
  const repo = await withOneDecision({ "docs/adr": null, ...decisions("001-start") });
  await repo.start("draft", decisions("9999-draft", "0000-draft"));
  expect(await next(repo)).toBe("002");
});

test("a far jump is followed with a warning, until the policy ignores it", async () => {
  const repo = await withOneDecision();
  await repo.start("typo", decisions("20000-typo"));
  const { data, findings } = await repo.json("adr next --offline");
  expect(data.next).toBe("20001");
  expect(findings[0]).toMatchObject({ level: "WARN", subject: "docs/adr/20000-typo.md" });
  await repo.git("switch -q main");
  expect((await repo.run("adr next --offline")).stdout).toContain("jumps from 0001 to 20000, in typo");
  await repo.git("switch -q typo");
  repo.write({ ".ai/repo/policy.yaml": "sequences: [{ dir: docs/adr, ignore: [20000] }]\n" });
  expect(await repo.json("adr next --offline")).toMatchObject({ warning: [], data: { next: "0002" } });
});

test("a shallow clone cannot be surveyed; a bare one, and one whose sibling is gone, can", async () => {
  const repo = await withOneDecision();
  await repo.commit();
  const shallow = await repo.clone("shallow", "--depth 1");
  expect(await shallow.run("adr next --offline")).toMatchObject({
    exit: 12,
    stdout: expect.stringContaining("unshallow"),
  });
  expect(await next(await repo.clone("bare.git", "--bare"))).toBe("0002");
  await repo.worktree("gone");
  repo.write({ "../gone": null });
  expect(await next(repo)).toBe("0002");
});

for (const [client, mock] of [
  ["gh", mockGitHub],
  ["glab", mockGitLab],
]) {
  testWith(client)(`through ${client}, files, titles and branch names claim, and nothing else does`, async () => {
    const repo = await withOneDecision();
    await repo.start("mine");
    const forge = await mock(repo, [
      ...Array.from({ length: 30 }, (_, index) => ({ number: index + 1 })),
      { number: 31, files: ["docs/adr/0004-late.md"] },
    ]);
    const nextOnline = async () => (await repo.json("adr next")).data.next;
    expect(await nextOnline()).toBe("0005");

    forge.pullRequests = [
      { number: 1, branch: "x-adr-0006-y" },
      { number: 2, body: "See ADR 0015", files: ["elsewhere/0016-x.md"] },
      { number: 3, branch: "mine", title: "ADR-17", files: ["docs/adr/0017-mine.md"] },
      { number: 4, title: "ADR 1002, and the ADR 2024-01-05 meeting" },
    ];
    expect(await nextOnline()).toBe("0007");
    forge.pullRequests = [{ number: 5, title: "Write adr#9", branch: "mine", fork: true }];
    expect(await nextOnline()).toBe("0010");

    forge.requests.length = 0;
    expect(await next(repo)).toBe("0002");
    expect((await repo.run("adr check")).exit).toBe(0);
    expect(forge.requests).toEqual([]);
  });

  testWith(client)(`through ${client}, a title that speaks of another package's decision claims nothing`, async () => {
    const repo = await withOneDecision({ "apps/web/docs/adr/0063-use-vite.md": "# 63. Use Vite\n" });
    const forge = await mock(repo, [
      { number: 1, title: "Carry out ADR 63" },
      { number: 2, title: "ADR 64: drop IE", files: ["apps/web/docs/adr/0064-drop-ie.md"] },
    ]);
    const nextIn = async (dir) => (await repo.json(`adr next --dir ${dir}`)).data.next;
    expect([await nextIn("docs/adr"), await nextIn("apps/web/docs/adr")]).toEqual(["0002", "0065"]);
    forge.pullRequests = [{ number: 3, title: "ADR 2: use queues" }];
    expect(await nextIn("docs/adr")).toBe("0003");
  });

  testWith(client)(`an unreadable reply to ${client} fails nothing, and is said once`, async () => {
    const repo = await withOneDecision();
    (await mock(repo)).fail("garbage");
    const { exit, data, findings } = await repo.json("adr next --verbose");
    expect([exit, data.next, data.sources.at(-1).reached]).toEqual([0, "0002", false]);
    expect(findings.filter(({ subject }) => subject === "pull requests")).toMatchObject([
      { level: "INFO", message: expect.stringMatching(/^unreachable: /) },
    ]);
  });
}

test("a single-branch clone is told that it has not seen the other branches", async () => {
  const clone = await (await withOneDecision()).clone("single", "--single-branch");
  expect((await clone.json("adr next --offline")).warning).toEqual(["single-branch clone"]);
});

test("a second entry for a folder in the policy adds to the first", async () => {
  const policy = "sequences:\n  - { dir: docs/adr, kind: adr }\n  - { dir: docs/adr/, ignore: [99] }\n";
  expect(await next(await withOneDecision({ ".ai/repo/policy.yaml": policy, ...decisions("0099-slip") }))).toBe("0002");
});

test("a partial clone lists a decision that it has no text of by its name", async () => {
  const repo = await withOneDecision();
  await repo.branch("rival", decisions("0002-use-queues"));
  await repo.git("config uploadpack.allowFilter true");
  const clone = await repo.clone("partial", "--filter=blob:none");
  expect((await clone.json("adr list")).data.decisions[1]).toMatchObject({ number: "0002", title: "use-queues" });
});

test("a partial clone lists the decisions after one that it lacks by their titles", async () => {
  const repo = await withOneDecision();
  await repo.branch("rival", decisions("0002-use-queues"));
  await repo.git("config uploadpack.allowFilter true");
  const clone = await repo.clone("partial", "--filter=blob:none");
  await clone.branch("later", { "docs/adr/0003-retry.md": "# Retry with a backoff\n" });
  const titles = (await clone.json("adr list")).data.decisions.map(({ title }) => title);
  expect(titles.slice(1)).toEqual(["use-queues", "Retry with a backoff"]);
});

test("with no forge there are no pull requests to miss, and only those who ask hear of them", async () => {
  const repo = await withOneDecision();
  const { findings, data } = await repo.json("adr next");
  expect(findings).toMatchObject([{ level: "OK" }]);
  expect(data.sources.at(-1)).toMatchObject({ name: "pull requests", reached: false });
  expect((await repo.run("adr next --verbose")).stdout).toContain("no remote is on GitHub or GitLab");
});
