import { expect, test } from "vitest";
import { write } from "../agents/clients.ts";
import { preloading } from "../support/preloading.ts";
import { agentIn, commandIn, limiter, lines, twoWorktrees } from "./support.ts";

test.each([
  ["a here-document", "cat > src/queue.ts <<END\nmine\nEND"],
  ["a script that commits it too", "echo mine > src/queue.ts && git add -A && git commit -qm queue"],
])("a file that a peer has, made by %s, is named once", async (_, command) => {
  const { mine, theirs } = await twoWorktrees();
  await theirs.commit({ "src/queue.ts": "theirs\n" });
  const agent = agentIn(mine);
  await agent.start();
  const note = await agent.shell(command);
  expect(note).toMatch(/^majordomus note: src\/queue.ts — theirs .* added it [^\n]*$/);
  expect((await mine.sh(commandIn(note))).stdout).toBe("theirs\n");
  expect(await agent.shell("echo more >> src/queue.ts; git add -A; git commit -qm more")).toBeNull();
});

test("a command that failed has written all the same", async () => {
  const { mine, theirs } = await twoWorktrees();
  theirs.write({ "src/queue.ts": "theirs\n" });
  mine.write({ "src/queue.ts": "mine\n" });
  expect(await agentIn(mine).at("failed", { tool_name: "Bash", tool_input: { command: "make" } })).toContain("theirs");
});

test("a taken number is named with its holder, and a free one is reserved", async () => {
  const { mine, theirs } = await twoWorktrees();
  await theirs.commit({ "docs/adr/0002-retry.md": "# 2. Retry\n" });
  const agent = agentIn(mine);
  expect(await agent.shell("echo csv > docs/adr/0002-csv.md")).toMatch(/0002-retry.md in theirs.*renumber/);
  expect(await agent.shell("mv docs/adr/0002-csv.md docs/adr/0003-csv.md")).toBeNull();
  mine.write({ "docs/adr/0003-csv.md": null });
  expect((await write("claude", theirs, "docs/adr/0003-late.md")).blocked).toContain("a reservation by mine");
  expect(await agent.shell("majordomus adr new Streams --offline")).toBeNull();
});

test("files outside the scope are one note, and what was there before the agent is none of them", async () => {
  const { mine } = await twoWorktrees();
  await mine.run("start work --scope src");
  mine.write({ "earlier.txt": "a person's\n" });
  const agent = agentIn(mine);
  await agent.start();
  const note = await agent.shell("touch a b c d e; rm docs/adr/0001-start.md; echo more >> src/core.ts");
  expect(note).toMatch(
    /^majordomus note: .* and 3 more\) — is outside the scope [^\n]* finish [^\n]* scope add [^\n]*$/,
  );
  expect(note).not.toContain("earlier.txt");
});

test("an edit by sed is a first edit, and a new folder on both sides is named", async () => {
  const { mine, theirs } = await twoWorktrees();
  await theirs.commit({ "src/core.ts": lines([3, "theirs"]), "jobs/one.ts": "one\n" });
  const agent = agentIn(mine);
  expect(await agent.shell("sed -i.bak 's/step 9/mine/' src/core.ts; rm src/core.ts.bak")).toContain("on other lines");
  expect(await agent.shell("mkdir jobs; echo two > jobs/two.ts")).toContain("new folder on both sides");
});

test("what a switch, a merge or a stopped merge brings is nobody's write", async () => {
  const { repo, mine, theirs } = await twoWorktrees();
  await theirs.commit({ "src/other.ts": "theirs\n" });
  await mine.commit({ "src/core.ts": lines([3, "mine"]) });
  await repo.commit({ "src/other.ts": "the base's\n", "src/core.ts": lines([3, "the base's"]), "lib/new.ts": "new\n" });
  await mine.run("start work --scope docs");
  const agent = agentIn(mine);
  await agent.start();
  for (const command of ["git switch -q --detach main", "git switch -q mine", "git merge main || true"])
    expect(await agent.shell(command), command).toBeNull();
});

test.each([
  ["commits it", (theirs) => theirs.commit({ "src/queue.ts": "theirs\n" }), /theirs .* added it/],
  ["saves it in an editor", (theirs) => theirs.write({ "src/queue.ts": "theirs\n" }), /added it \(not committed/],
  ["takes its number", (theirs) => theirs.write({ "docs/adr/0002-late.md": "# 2\n" }), /0002-late.md.*the other moves/],
  ["lands it in the base", (_, repo) => repo.commit({ "src/queue.ts": "landed\n" }), /the base main gained it/],
])("the first author hears when a latecomer %s", async (_, take, heard) => {
  const { repo, mine, theirs } = await twoWorktrees();
  const agent = agentIn(mine);
  expect(
    await agent.shell("echo mine > src/queue.ts; echo '# 2' > docs/adr/0002-mine.md; git add -A; git commit -qm q"),
  ).toBeNull();
  expect(await agent.shell("true")).toBeNull();
  await take(theirs, repo);
  expect(await agent.shell("true")).toMatch(heard);
  expect(await agent.prompt("go on")).toBeNull();
});

test("both hear, once, when their work has grown to be likely the same", async () => {
  const { mine, theirs } = await twoWorktrees();
  const [first, second] = [agentIn(mine), agentIn(theirs, "two")];
  expect(await first.write("src/limiter.ts", limiter("tryAcquire"))).toBeNull();
  expect(await second.write("docs/throttle.ts", limiter("take"))).toMatch(
    /^majordomus note: mine .*likely the same work.*TokenBucket/,
  );
  expect(await first.shell("true")).toMatch(/^majordomus note: theirs .*likely the same work/);
  for (const [agent, file] of [
    [first, "src/limiter.ts"],
    [second, "docs/throttle.ts"],
  ])
    expect(await agent.shell(`echo '// more' >> ${file}; git add -A; git commit -qm limit`)).toBeNull();
});

test("a command that changed nothing asks git only for the status and the branches", async () => {
  const { mine, theirs } = await twoWorktrees();
  await theirs.commit({ "src/other.ts": "theirs\n" });
  const agent = agentIn(mine);
  await agent.shell("echo mine > src/queue.ts");
  const trace = { env: { GIT_TRACE: mine.path("../trace") } };
  await agent.at("after", { tool_name: "Bash", tool_input: { command: "ls" } }, trace);
  expect(mine.read("../trace").match(/(?<=built-in: git )\S+/g)).toEqual(["status", "for-each-ref"]);
});

test("more than three notes wait for the next steps, and none is lost", async () => {
  const { repo, mine } = await twoWorktrees();
  const names = ["a", "b", "c", "d", "e"];
  for (const name of names) await repo.branch(`by-${name}`, { [`${name}.ts`]: `${name}\n` });
  const agent = agentIn(mine);
  const heard = [
    await agent.shell(`for name in ${names.join(" ")}; do echo mine > $name.ts; done`),
    await agent.shell("true"),
  ];
  expect(heard.map((text) => text.match(/by-./g).filter((name, at, all) => all.indexOf(name) === at).length)).toEqual([
    3, 2,
  ]);
  expect(await agent.shell("true")).toBeNull();
});

test("what was edited before the task started is no stray, and the way out of one that is works", async () => {
  const { mine } = await twoWorktrees();
  const agent = agentIn(mine);
  await agent.start();
  await agent.edit("src/other.ts", "other");
  expect(await agent.shell("majordomus start work --scope docs")).toBeNull();
  const note = await agent.shell("echo more >> src/core.ts");
  expect(await mine.sh(/majordomus finish [^;]*/.exec(note)[0])).toMatchObject({ exit: 0 });
});

test("among hundreds of files that one command changes, the shared one is named", async () => {
  const files = Object.fromEntries(Array.from({ length: 150 }, (_, index) => [`lib/f${index}.txt`, "old\n"]));
  const { mine, theirs } = await twoWorktrees(files);
  theirs.write({ "lib/f99.txt": "theirs\n" });
  expect(await agentIn(mine).shell('for file in lib/*; do echo more >> "$file"; done')).toMatch(
    /^majordomus note: lib\/f99.txt — theirs/,
  );
});

test("a command is followed into another checkout where the agent works, and not into a peer's", async () => {
  const { repo, mine, theirs } = await twoWorktrees();
  await theirs.commit({ "src/queue.ts": "theirs\n" });
  const agent = agentIn(repo);
  await agentIn(mine).write("draft.ts");
  expect(await agent.shell("echo mine > ../mine/src/queue.ts")).toMatch(
    /^majordomus note: src\/queue.ts — theirs[^\n]*$/,
  );
});

test("files of the agent's memory that a crash has emptied cost it no note", async () => {
  const { repo, mine, theirs } = await twoWorktrees();
  await theirs.commit({ "src/queue.ts": "theirs\n" });
  const agent = agentIn(mine);
  await agent.shell("true");
  await repo.sh(
    "for file in .git/worktrees/mine/majordomus/agents/*/seen .git/worktrees/mine/majordomus/agents/*/look; do test -s $file; : > $file; done",
  );
  expect(await agent.shell("echo mine > src/queue.ts")).toMatch(/^majordomus note: src\/queue.ts — theirs[^\n]*$/);
});

test("in a large clone a prompt finds its twin, a latecomer is heard of after the rest, and a new file at once", async () => {
  const { repo, mine, theirs } = await twoWorktrees();
  await repo.sh('for n in $(seq 200); do echo "create refs/heads/idle-$n HEAD"; done | git update-ref --stdin');
  await repo.start("limits");
  await repo.commit({ "late.ts": limiter("take") }, "Add a token bucket rate limiter");
  await repo.git("switch -q main");
  const agent = agentIn(mine);
  expect(await agent.prompt("Rewrite the page about deployment")).toBeNull();
  expect(await agent.prompt("Hello. Please add a token bucket rate limiter.")).toContain("limits");
  expect(await agent.shell("echo mine > src/queue.ts")).toBeNull();
  await theirs.commit({ "src/queue.ts": "theirs\n" });
  const later = preloading(mine, "const { now } = Date; Date.now = () => now() + 31_000;");
  expect(await agent.at("after", { tool_name: "Bash", tool_input: { command: "ls" } }, later)).toContain("theirs");
  expect(await agent.shell("echo mine > late.ts")).toContain("late.ts — limits");
});

test("of two authors of one file only the later is told to give way, though it commits first", async () => {
  const { repo, mine, theirs } = await twoWorktrees();
  const [first, second] = [agentIn(mine), agentIn(theirs, "two")];
  await first.write("src/queue.ts");
  const told = await second.shell("echo theirs > src/queue.ts && git add -A && git commit -qm queue");
  expect(told).toMatch(/then build on a copy.*majordomus collision-check gives the commands.*Another name/);
  expect(await first.shell("git add -A && git commit -qm mine")).toMatch(/theirs .*keep yours, which came first/);

  const remedyIn = async (checkout, flags = "") => (await checkout.json(`collision-check${flags}`)).findings[0].remedy;
  expect(await remedyIn(mine)).toMatch(/^keep yours.* To give way instead, .*git merge theirs/);
  expect(await remedyIn(theirs)).toMatch(/^read it .*git merge mine/);
  expect(await remedyIn(repo, " --all")).toContain("for theirs to build on mine");
  expect((await repo.json("status")).data.concerns).toMatchObject([
    { remedy: expect.stringContaining("--repo ../theirs collision-check") },
  ]);
  const third = await repo.worktree("third");
  expect(await remedyIn(third, " --new src/queue.ts")).toContain("git merge mine");
  await third.git("merge -q mine");
  expect(await remedyIn(third)).toMatch(/^keep yours/);
  await repo.commit({ "src/queue.ts": "landed\n" });
  expect(await remedyIn(mine)).not.toContain("keep yours");
});

test("an author who took a copy, or who dropped the file, did not come first", async () => {
  const { mine, theirs } = await twoWorktrees();
  const agent = agentIn(mine);
  await agent.shell("echo mine > src/dropped.ts");
  await agent.shell("rm src/dropped.ts");
  theirs.write({ "src/copied.ts": "theirs\n", "src/dropped.ts": "theirs\n" });
  await agent.write("src/copied.ts", "theirs\n");
  const told = await agent.shell("echo mine > src/copied.ts; echo mine > src/dropped.ts");
  expect(told).toMatch(/src\/copied.ts \(like src\/dropped.ts\).*build on a copy/);
  expect((await mine.run("collision-check")).stdout).not.toContain("keep yours");
});

test("a rival migration is one note, and once it lands the note has all three steps", async () => {
  const dir = "services/billing/database/migrations";
  const { repo, mine, theirs } = await twoWorktrees({ [`${dir}/0001_orders.sql`]: "orders\n" });
  await theirs.commit({ [`${dir}/0002_store_the_users.sql`]: "users\n" });
  const agent = agentIn(mine);
  expect(await agent.write(`${dir}/0002_store_the_coupons.sql`)).toMatch(/^[^\n]* theirs [^\n]*Next: go on[^\n]*$/);
  expect(await agent.shell("git add -A && git commit -qm coupons")).toBeNull();
  await repo.git("merge -q theirs");
  expect(await agent.shell("true")).toMatch(/drop .* catch up .* generate it again: majordomus number check/);
  expect((await mine.run("number check")).stdout).toContain("git rm");
});
