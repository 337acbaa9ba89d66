import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { team } from "../support/git-server.ts";

const RESERVE = "adr next --reserve";

test("nothing leaves the machine until the policy names a remote", async () => {
  const { machine, boardRefs } = await team("version: 1\n");
  const laptop = await machine("laptop");
  await laptop.run('announce "ADR 2" --scope docs');
  await laptop.run(RESERVE);
  expect(await laptop.json("sync")).toMatchObject({ exit: 0, data: { remote: null } });
  expect(await boardRefs()).toEqual([]);
});

test("the remote learns no absolute path, and no branch, tag or hook of the user's is touched", async () => {
  const { machine, origin } = await team();
  const [laptop, server] = [await machine("laptop"), await machine("server")];
  await server.run('announce "elsewhere"');
  await server.start("pushed", { "a.txt": "a" });
  await server.git("push -q origin pushed");
  await laptop.git("tag -a mine -m mine");
  await laptop.git("config push.followTags true");
  await laptop.git("config remote.origin.mirror true");
  const checkout = await laptop.worktree("feature");
  await checkout.git("switch -q --detach");
  for (const name of ["pre-push", "reference-transaction"]) {
    laptop.write({ [`.git/hooks/${name}`]: `#!/bin/sh\ntouch ${laptop.path("hook-ran")}\n` });
    chmodSync(laptop.path(`.git/hooks/${name}`), 0o755);
  }
  // Recent git runs these too.
  await laptop.git(["config", "hook.witness.command", laptop.path(".git/hooks/pre-push")]);
  for (const name of ["pre-push", "reference-transaction"]) await laptop.git(`config --add hook.witness.event ${name}`);
  const refsOf = (repo) => repo.git("for-each-ref refs/heads refs/tags refs/remotes");
  const before = [await laptop.git("for-each-ref"), await refsOf(origin)];

  await checkout.run([
    "announce",
    `fix ${checkout.path("src/a.ts")} like /home/someone/b.ts`,
    "--scope",
    checkout.path("src"),
  ]);
  await checkout.run('adr new "Queues"');

  expect([await laptop.git("for-each-ref"), await refsOf(origin)]).toEqual(before);
  expect(["hook-ran", ".git/FETCH_HEAD", ".git/worktrees/feature/FETCH_HEAD"].filter(laptop.exists)).toEqual([]);
  const published = await origin.git("for-each-ref --format=%(refname)%(contents) refs/majordomus");
  expect(published).toContain("fix ./src/a.ts like …/b.ts");
  expect(published).toContain("0002-queues.md");
  expect(published).not.toContain(laptop.box.folder);
  expect((await origin.exec("git", "fsck --strict")).exit).toBe(0);
});

test.each([
  ["see /workspace/acme/notes.md", "see …/notes.md"],
  ["[/data/acme/a.log,/Volumes/acme/b.log]", "[…/a.log,…/b.log]"],
  ["cc -I/opt/acme/include", "cc -I…/include"],
  ["log:/scratch/acme/a.log", "log:…/a.log"],
  ['open "/Users/Jo Acme/My Notes/a.md" now', 'open "…/a.md" now'],
  ["C:\\Users\\acme\\a.md and \\\\acme\\share\\b.md", "…/a.md and …/b.md"],
  ["file:///srv/acme/a.md, ~/acme/b.md", "…/a.md, …/b.md"],
  [
    "src/a/b.ts and/or **/x/*.ts, https://example.invalid/a/b",
    "src/a/b.ts and/or **/x/*.ts, https://example.invalid/a/b",
  ],
])("%s is published as %s, in an intent, a name and an agent", async (typed, published) => {
  const { machine } = await team();
  const [laptop, server] = [await machine("laptop"), await machine("server")];
  await laptop.run(["announce", typed, "--name", typed], { env: { MAJORDOMUS_AGENT: typed } });
  expect((await server.json("peers")).data.peers).toMatchObject([
    { intent: published, name: published, agent: published },
  ]);
});
