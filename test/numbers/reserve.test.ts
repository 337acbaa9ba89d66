import { expect, test } from "vitest";
import { next, sabotaged, withOneDecision } from "./support.ts";

test("a caller that is killed at any write leaves nothing in the next one's way", async () => {
  const repo = await withOneDecision();
  const given = [];
  for (let at = 1; (await repo.run("adr new Killed --offline", sabotaged(repo, "kill", { at }))).exit !== 0; at++) {
    const { exit, warning, data } = await repo.json("adr next --reserve --offline");
    expect({ exit, warning, reserved: data.reserved }).toEqual({ exit: 0, warning: [], reserved: true });
    given.push(data.next);
    expect((await repo.json("adr list")).data.decisions).toHaveLength(1);
  }
  expect(given).toEqual(["0002", "0003", "0005", "0007"]);
  expect(await repo.git("status --porcelain")).toBe("?? docs/adr/0008-killed.md");
});

test("a reserved number stays spent after its branch and checkout are gone", async () => {
  const repo = await withOneDecision();
  expect(await next(await repo.worktree("brief"), "adr next --reserve")).toBe("0002");
  await repo.sh("git worktree remove ../brief; git branch -qD brief");
  expect(await next(repo)).toBe("0003");
});

test("with a read-only git directory the work is done, and the missing reservation is said", async () => {
  const repo = await withOneDecision();
  await repo.start("mine");
  const readOnly = sabotaged(repo, "EROFS", { where: ".git" });
  const expected = (data) => ({ exit: 0, warning: ["git directory"], data });
  expect(await repo.json("adr next --reserve --offline", readOnly)).toMatchObject(
    expected({ next: "0002", reserved: false }),
  );
  expect(await repo.json("adr new Queue --offline", readOnly)).toMatchObject(expected({ reserved: false }));
  expect(await repo.json("adr renumber docs/adr/0002-queue.md --offline", readOnly)).toMatchObject(expected({}));
  expect(repo.read("docs/adr/0003-queue.md")).toMatch(/^# Queue/);
});
