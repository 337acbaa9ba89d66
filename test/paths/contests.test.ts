import { expect, test } from "vitest";
import { THROUGH, write } from "../agents/clients.ts";
import { decisions } from "../numbers/support.ts";
import { LIMITER, likely, says, shop, THROTTLE } from "../similar/support.ts";
import { repository } from "../support/repository.ts";
import { agentIn } from "../telling/support.ts";
import { on, story } from "./support.ts";

const AMONG = ["accept", "--among", "try/*", "--why", "three designs"];

test("attempts that were declared before they exist only warn each other, and collide with everyone else", async () => {
  const repo = await repository();
  expect((await repo.run(AMONG)).exit).toBe(0);
  await story(repo, on("try/a", { "a.ts": "1" }), on("try/b", { "a.ts": "2" }));
  const [inside, outside] = ["try/b", "mine"].map((head) => `collision-check --new a.ts --head ${head}`);
  expect(await repo.json(inside)).toMatchObject({
    exit: 0,
    data: { collisions: [{ excuse: 'meant to compete: "three designs"' }] },
  });
  expect(await repo.json("collision-check --all")).toMatchObject({ exit: 0, warning: ["a.ts"] });
  expect(await write("claude", await repo.worktree("try/c"), "a.ts")).toMatchObject(THROUGH);
  expect((await repo.json(outside)).exit).toBe(11);
  await repo.commit({ "a.ts": "3" });
  for (const command of [inside, "collision-check --all"]) expect((await repo.json(command)).exit).toBe(11);
});

test("the base is never one of them, and nor does a number pass", async () => {
  const repo = await story(
    await repository(),
    on("theirs", decisions("0001-a")),
    on("mine", { "a.ts": "1", ...decisions("0001-b") }),
    on("main", { "a.ts": "2" }),
  );
  await repo.run(["accept", "--among", "*", "--why", "all"]);
  expect([(await repo.json("collision-check")).failing, (await repo.json("adr check")).exit]).toEqual([["a.ts"], 10]);
});

test("they are not the same work to similar, though a stranger's is", async () => {
  const attempt = (branch, path) =>
    says(branch, "Add a token bucket to limit the API's rate", { [path]: LIMITER + branch });
  const repo = await shop(
    { ...THROTTLE, on: "try/a" },
    attempt("try/b", "lib/limiter.ts"),
    attempt("stranger", "api/limit.ts"),
  );
  await repo.git("switch -q try/a");
  const pairs = async () =>
    (await repo.json("similar --all --offline")).data.pairs.map(({ holder, other }) => [holder, other].sort().join());
  expect([Object.keys(await likely(repo)).sort(), await pairs()]).toEqual([
    ["stranger", "try/b"],
    expect.arrayContaining(["try/a,try/b"]),
  ]);
  await repo.run(AMONG);
  expect(Object.keys(await likely(repo))).toEqual(["stranger"]);
  expect(await pairs()).not.toContain("try/a,try/b");
});

test("status asks nobody to settle their conflicts", async () => {
  const repo = await repository();
  for (const name of ["try/a", "try/b"]) await (await repo.worktree(name)).commit({ "README.md": name });
  const urgent = async () => (await repo.json("status")).data.concerns.filter(({ urgent }) => urgent).length;
  expect([await urgent(), (await repo.run(AMONG)).exit, await urgent()]).toEqual([1, 0, 0]);
});

test("their agents are not told of having one issue", async () => {
  const repo = await repository();
  await repo.run(AMONG);
  const [one, two, other] = [await repo.worktree("try/a"), await repo.worktree("try/b"), await repo.worktree("other")];
  await agentIn(one, "one").prompt("Fix issue #4711");
  expect(await agentIn(two, "two").prompt("Fix issue #4711")).toBeNull();
  expect(await agentIn(other, "three").prompt("Fix issue #4711")).toContain("#4711");
});

test("--list shows each kind of acceptance, and --undo takes back that one alone", async () => {
  const repo = await story(
    await repository(),
    on("theirs", { "a.ts": "1" }),
    on("old", { "b.ts": "1" }),
    on("mine", { "a.ts": "2", "b.ts": "2" }),
  );
  expect((await repo.run("accept --list")).stdout).toContain("nothing is accepted");
  for (const command of ["accept a.ts --why compare", "accept --holder old --why abandoned", AMONG])
    await repo.run(command);
  const { acceptances } = (await repo.json("accept --list")).data;
  expect(acceptances).toMatchObject([
    { kind: "path", path: "a.ts", owner: "mine" },
    { kind: "holder", holder: "old" },
    { among: ["try/*"] },
  ]);
  expect((await repo.run("accept --list")).stdout).toMatch(
    new RegExp(`${acceptances[1].id} .* all that old holds +"abandoned"`),
  );

  for (const [index, failing] of [["a.ts"], ["a.ts", "b.ts"], ["a.ts", "b.ts"]].entries()) {
    expect((await repo.run(`accept --undo ${acceptances[index].id}`)).exit).toBe(0);
    expect((await repo.json("collision-check")).failing).toEqual(failing);
  }
  expect((await repo.json("accept --list")).data.acceptances).toEqual([]);
});

test.each([
  ["--undo 12345678", "accept --list"],
  ["--undo ../accepted", "accept --list"],
  ["--among try/a --why one", "quoted glob"],
  ["--among try/a try/b --why unquoted", "quote a glob"],
  ["--among a --among b", "--why"],
  ["--list --holder old", "--help"],
])("accept %s is refused, with a next step", async (flags, remedy) => {
  const { exit, findings } = await (await repository()).json(`accept ${flags}`);
  expect([exit, findings[0].remedy]).toEqual([2, expect.stringContaining(remedy)]);
});
