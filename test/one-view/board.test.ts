import { expect, test } from "vitest";
import { write } from "../agents/clients.ts";
import { repository } from "../support/repository.ts";
import { as, done } from "../tasks/support.ts";

const PATH = "src/retry.ts";

/** Whether each command tells the agent `solo` that somebody else is at work on the path. */
async function whoSeesAPeer(repo) {
  const overlaps = async (command) =>
    (await repo.json(command, as("solo"))).findings.some(({ category }) => category === "overlap");
  const { told, gap } = await write("claude", repo, PATH, as("solo"));
  expect(gap).toBeNull();
  return {
    hook: / announced "/.test(told ?? ""),
    "collision-check": await overlaps(`collision-check --new ${PATH}`),
    context: !(await done(repo, "context", as("solo"))).briefing.includes("Peers: none"),
    status: await overlaps("status"),
    announce: await overlaps(`announce retries --scope ${PATH}`),
    start: await overlaps(`start retries --scope ${PATH} --replace`),
  };
}

const ENTRIES = {
  "its own announcement": [false, (repo) => done(repo, "announce retries --scope src", as("solo"))],
  "its own task": [false, (repo) => done(repo, "start retries --scope src", as("solo"))],
  "its own task, and its announcement of a part of it": [
    false,
    async (repo) => {
      await done(repo, "start retries --scope src", as("solo"));
      await done(repo, `announce "one file" --scope ${PATH}`, as("solo"));
    },
  ],
  "an announcement in a sibling checkout": [
    true,
    async (repo) => {
      await done(repo, "announce retries --scope src", as("solo"));
      await done(await repo.worktree("sibling"), "announce queues --scope src", as("other"));
    },
  ],
  "a task in a sibling checkout": [
    true,
    async (repo) => {
      await done(repo, "start retries --scope src", as("solo"));
      await done(await repo.worktree("sibling"), 'start queues --scope "src/**/*.ts"', as("other"));
    },
  ],
};

test.each(Object.keys(ENTRIES))("every command agrees whether an agent has a peer, given %s", async (name) => {
  const [isPeer, arrange] = ENTRIES[name];
  const repo = await repository({ "src/app.ts": "app\n" });
  await repo.start("mine");
  await arrange(repo);
  const answers = await whoSeesAPeer(repo);
  expect(answers).toEqual(Object.fromEntries(Object.keys(answers).map((command) => [command, isPeer])));
});

test("people who share a checkout under names are peers of one who gives none", async () => {
  const repo = await repository({ "src/app.ts": "app\n" });
  await repo.start("mine");
  const seen = async () => [
    /Peers: (\w+)/.exec((await done(repo, "context")).briefing)[1],
    (await repo.json(`collision-check --new ${PATH}`)).findings.filter(({ category }) => category === "overlap").length,
  ];
  await done(repo, "announce retries --name first --scope src");
  expect(await seen()).toEqual(["none", 0]);
  await done(repo, "announce queues --name second --scope src");
  expect(await seen()).toEqual(["2", 2]);
});
