import { expect, test } from "vitest";
import { team } from "../support/git-server.ts";
import { pasted, remedyOf } from "../support/remedies.ts";

/** The worktree `one` took 0002 offline by `command`, and the remote gave it to another machine. */
async function lostBy(command) {
  const { machine } = await team();
  const [laptop, server] = [await machine("laptop"), await machine("server")];
  const one = await laptop.worktree("one");
  await one.run(`${command} --offline`);
  await server.start("other");
  expect((await server.json("adr next --reserve")).data.next).toBe("0002");
  return { laptop, one };
}

const RESERVE = "adr next --reserve";
const WRITE = "adr new Queues";

test.each([
  [RESERVE, "true"],
  [RESERVE, "git branch -m renamed"],
  [RESERVE, "echo '# 2. Queues' > docs/adr/0002-queues.md"],
  [WRITE, "true"],
  [WRITE, "git add -A; git commit -qm queues; git switch -q --detach main"],
])("after %s and %s, sync fails until its remedy is pasted", async (command, script) => {
  const { laptop, one } = await lostBy(command);
  await one.sh(script);
  await pasted(laptop, await remedyOf(laptop, "sync"));
  expect(await laptop.json("sync")).toMatchObject({ exit: 0, warning: [] });
});

test("only the checkout that has it is warned", async () => {
  const { laptop, one } = await lostBy(RESERVE);
  for (const command of ["announce exports", "peers", "adr next", "withdraw"]) {
    const conflicts = async (checkout) =>
      (await checkout.json(command)).findings.filter(({ category }) => category === "conflict");
    expect([await conflicts(laptop), await conflicts(one)]).toMatchObject([
      [],
      [{ subject: expect.stringMatching(/ 0002$/) }],
    ]);
  }
});

test.each([
  [RESERVE, "git worktree remove ../one; git branch -qD one"],
  [RESERVE, "git worktree remove ../one"],
  [RESERVE, "git -C ../one switch -qc next; git branch -qD one"],
  [WRITE, "rm ../one/docs/adr/0002-queues.md"],
])("after %s and %s, nothing uses it and sync passes", async (command, script) => {
  const { laptop } = await lostBy(command);
  await pasted(laptop, script);
  expect(await laptop.json("sync")).toMatchObject({ exit: 0, warning: [] });
});

test("reserving another number does not settle a document that still has the lost one", async () => {
  const { one } = await lostBy(WRITE);
  await one.run(RESERVE);
  expect((await one.json("sync")).exit).toBe(10);
});
