import { expect, test } from "vitest";
import { parse } from "yaml";
import { repository } from "../support/repository.ts";
import { as, done, RECORD, STATE, withTask } from "../tasks/support.ts";

const NAMES = Array.from({ length: 32 }, (_, index) => `writer-${index}`);
const together = (write) => Promise.all(NAMES.map(write));
const sorted = (items) => [...items].sort();

test("32 writers to the board lose nothing", async () => {
  const repo = await repository();
  await together((name) => done(repo, `announce ${name}`, as(name)));
  expect(sorted((await done(repo, "peers")).peers.map(({ intent }) => intent))).toEqual(sorted(NAMES));
});

test("32 writers to the questions and the ledger lose nothing", async () => {
  const repo = await repository();
  const numbers = await together(async (name) => (await done(repo, `question add ${name}`)).number);
  expect(new Set(numbers).size).toBe(32);
  expect(sorted((await done(repo, "question list")).questions.map(({ text }) => text))).toEqual(sorted(NAMES));
  expect(await repo.json("history")).toMatchObject({ warning: [], data: { total: 32 } });
});

test("32 writers to the scope lose nothing, behind the lock of a process that died", async () => {
  const { repo } = await withTask();
  await repo.sh(`mkdir ${STATE}/current.lock.$$.0badf00d`);
  await together((name) => done(repo, `scope add ${name}`));
  expect(sorted(parse(repo.read(RECORD)).scope)).toEqual(sorted(["docs", ...NAMES]));
  expect((await done(repo, "peers")).peers[0].scope).toHaveLength(33);
});

test("of simultaneous starts, and of simultaneous answers, exactly one wins", async () => {
  const repo = await repository();
  await done(repo, "question add why");
  for (const command of ["start --scope docs --", "question resolve 1 --answer"]) {
    const results = await Promise.all(NAMES.slice(0, 4).map((name) => repo.run(`${command} ${name}`)));
    expect(sorted(results.map(({ exit }) => exit))).toEqual([0, 15, 15, 15]);
  }
});
