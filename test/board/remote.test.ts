import { chmodSync, readdirSync, utimesSync } from "node:fs";
import { createServer as createHttpServer } from "node:http";
import { createServer } from "node:net";
import { expect, test, vi } from "vitest";
import { closedPort, listening, team } from "../support/git-server.ts";
import { testWith } from "../support/programs.ts";
import { repository } from "../support/repository.ts";
import { USUAL_TIMEOUTS } from "../support/sandbox.ts";

const RESERVE = "adr next --reserve";
const intentsOn = async (clone, flags = "") =>
  (await clone.json(`peers ${flags}`)).data.peers.map(({ intent }) => intent);

test("an announcement on one machine is seen on another, until it is withdrawn", async () => {
  const { machine, boardRefs } = await team();
  const [laptop, server] = [await machine("laptop"), await machine("server")];
  await laptop.run('announce "retry exports" --scope src/export');

  expect(await intentsOn(server, "--offline")).toEqual([]);
  expect(await server.json('announce "export to csv" --scope src/export/csv.ts')).toMatchObject({
    exit: 0,
    warning: ["src/export/csv.ts"],
  });
  await server.start("csv");
  expect((await server.run("collision-check --new src/export/x.ts")).stdout).toMatch(
    /WARN overlap .* at laptop on .*"retry exports"/,
  );

  await laptop.run("withdraw");
  expect(await intentsOn(server)).toEqual(["export to csv"]);
  expect(await boardRefs()).toHaveLength(1);
});

test("start and finish publish and withdraw a task", async () => {
  const { machine } = await team();
  const [laptop, server] = [await machine("laptop"), await machine("server")];
  await laptop.run('start "the parser" --scope src');
  expect(await intentsOn(server)).toEqual(["the parser"]);
  await laptop.run("finish --outcome partial");
  expect(await intentsOn(server)).toEqual([]);
});

test("a number reserved elsewhere is refused here, by the offline check too", async () => {
  const { machine } = await team();
  const [laptop, server] = [await machine("laptop"), await machine("server")];
  await laptop.run('announce "queues" --number adr:2');
  expect(await server.json('announce "caches" --number adr:0002')).toMatchObject({ exit: 10, data: { next: "0003" } });

  await server.pointAt(`git://127.0.0.1:${await closedPort()}/origin.git`);
  server.write({ "docs/adr/0002-caches.md": "# Caches\n" });
  expect(await server.json("adr check")).toMatchObject({ exit: 10, failing: ["docs/adr/0002-caches.md"] });
});

test("with the remote down a claim is local, and the next exchange publishes it", async () => {
  const { machine, url, boardRefs } = await team();
  const [laptop, server] = [await machine("laptop"), await machine("server")];
  await laptop.pointAt(`git://127.0.0.1:${await closedPort()}/origin.git`);
  const offline = await laptop.run('announce "queues, as ADR 2"');
  expect(offline).toMatchObject({ exit: 0, stdout: expect.stringMatching(/WARN remote .*local/) });
  expect(await laptop.json("sync")).toMatchObject({ exit: 12 });

  await laptop.pointAt(url);
  expect(await laptop.json("sync")).toMatchObject({ exit: 0 });
  expect(await boardRefs()).toHaveLength(2);
  expect((await server.json(RESERVE)).data.next).toBe("0003");
});

test("a local claim that the remote gave to another is named, until its owner moves on", async () => {
  const { machine, url } = await team();
  const [laptop, server] = [await machine("laptop"), await machine("server")];
  await laptop.pointAt(`git://127.0.0.1:${await closedPort()}/origin.git`);
  await laptop.run('adr new "Queues"');
  expect((await server.json(RESERVE)).data.next).toBe("0002");

  await laptop.pointAt(url);
  const conflict = await laptop.run("sync");
  expect(conflict).toMatchObject({
    exit: 10,
    stdout: expect.stringMatching(/docs\/adr 0002 .*server.*renumber docs\/adr\/0002-queues.md/),
  });
  expect(await laptop.json("number renumber docs/adr/0002-queues.md")).toMatchObject({
    exit: 0,
    data: { number: "0003" },
  });
  expect(await laptop.json("sync")).toMatchObject({ exit: 0, warning: [] });
});

test("a remote that hangs is given up on once, and work goes on", async () => {
  const laptop = await (await team()).machine("laptop");
  let connections = 0;
  await laptop.pointAt(`git://127.0.0.1:${await listening(createServer(() => connections++))}/origin.git`);
  const answer = await laptop.run('announce "queues" --number adr:2', { env: USUAL_TIMEOUTS });
  expect(answer).toMatchObject({ exit: 0, stdout: expect.stringMatching(/did not answer in time.*local/) });
  expect(connections).toBe(1);
  expect((await laptop.json("adr next --offline")).data.next).toBe("0003");
});

for (const scheme of ["git", "http", "https", "ssh"]) {
  const testOver = scheme === "ssh" ? testWith("ssh") : test;
  testOver(`a remote that drops a connection over ${scheme} is asked again`, async () => {
    const laptop = await (await team()).machine("laptop");
    let connections = 0;
    const server = createServer((socket) => socket.once("data", () => socket.end(() => connections++)));
    await laptop.pointAt(`${scheme}://127.0.0.1:${await listening(server)}/origin.git`);
    const env = { ...USUAL_TIMEOUTS, GIT_SSH_COMMAND: "ssh -F /dev/null" };
    expect(await laptop.json("sync", { env })).toMatchObject({ exit: 12 });
    expect(connections).toBeGreaterThan(1);
  });
}

test("a push that dies without a word on a dropped connection is made again, or says what ended it", async () => {
  const { machine, origin, boardRefs } = await team();
  const laptop = await machine("laptop");
  await laptop.pointAt(origin.path("."));
  const receiveWith = (script) => laptop.git(["config", "remote.origin.receivepack", script]);
  const drop = `exec git receive-pack --advertise-refs "${origin.path(".")}" <&-`;

  await receiveWith(`mkdir "${laptop.path(".git/dropped")}" 2>/dev/null && ${drop}; git receive-pack`);
  expect(await laptop.json(RESERVE)).toMatchObject({ exit: 0, warning: [], data: { next: "0002" } });
  expect([laptop.exists(".git/dropped"), (await boardRefs()).length]).toEqual([true, 1]);

  await receiveWith(`${drop}; true`);
  const { stdout } = await laptop.run(RESERVE, { env: USUAL_TIMEOUTS });
  expect(stdout).toMatch(/could not be reached \(git was ended by SIGPIPE\).*local/);
});

test("a remote that wants a password is never waited for", async () => {
  const laptop = await (await team()).machine("laptop");
  const server = createHttpServer((_, response) => response.writeHead(401, { "www-authenticate": "Basic" }).end());
  await laptop.pointAt(`http://127.0.0.1:${await listening(server)}/origin.git`);
  laptop.write({ ".git/ask": `#!/bin/sh\ntouch ${laptop.path("asked")}\n` });
  chmodSync(laptop.path(".git/ask"), 0o755);
  await laptop.git(["config", "core.askPass", laptop.path(".git/ask")]);

  const answer = await laptop.json(RESERVE, { env: { GIT_ASKPASS: laptop.path(".git/ask") } });
  expect(answer).toMatchObject({ exit: 0, warning: ["origin"], data: { next: "0002" } });
  expect(laptop.exists("asked")).toBe(false);
});

test("a remote whose hook refuses these refs leaves claims local, until it relents", async () => {
  const { machine, hook, boardRefs } = await team();
  const laptop = await machine("laptop");
  hook("pre-receive", "echo no such refs here; exit 1");
  for (const next of ["0002", "0003"]) {
    const answer = await laptop.run(RESERVE);
    expect(answer).toMatchObject({ exit: 0, stdout: expect.stringMatching(new RegExp(`refused.*local[^]*${next}`)) });
  }
  hook("pre-receive", null);
  await laptop.run("peers");
  expect(await boardRefs()).toHaveLength(2);
});

test.each(["pre-receive", "post-receive"])("kill -9 during the remote's %s issues no number twice", async (moment) => {
  const { machine, hook, origin } = await team();
  const [laptop, server] = [await machine("laptop"), await machine("server")];
  hook(moment, "touch reached; while [ -e reached ]; do sleep 0.05; done");
  const started = (child) => vi.waitUntil(() => origin.exists("reached"), 60_000).then(() => child.kill("SIGKILL"));
  expect((await laptop.run(RESERVE, { started })).exit).toBe(null);
  hook(moment, null);
  origin.write({ reached: null });

  const numbers = [];
  for (const clone of [laptop, server, laptop]) numbers.push((await clone.json(RESERVE)).data.next);
  expect(numbers).toEqual(["0003", "0004", "0005"]);
});

test("a malformed or oversized record from another machine is reported and skipped", async () => {
  const { machine, origin } = await team();
  const [laptop, server] = [await machine("laptop"), await machine("server")];
  await server.run('announce "sound"');
  const plant = async (ref, message) =>
    origin.git([
      "update-ref",
      `refs/majordomus/${ref}`,
      await origin.git("commit-tree main^{tree}", { input: message }),
    ]);
  await plant("entries/broken", "{ not json");
  await plant("entries/huge", JSON.stringify({ intent: "x".repeat(100_000) }));
  await plant("numbers/docs%2fadr/2", "{}");

  const answer = await laptop.json("peers");
  expect(answer).toMatchObject({ exit: 0, data: { peers: [{ intent: "sound" }] } });
  expect(answer.warning).toEqual(
    ["entries/broken", "entries/huge", "numbers/docs%2fadr/2"].map((ref) => `refs/majordomus/${ref}`),
  );
  expect((await laptop.json(RESERVE)).data.next).toBe("0003");
});

test("reservations that a mirror push deleted are published again", async () => {
  const { machine, boardRefs } = await team();
  const [laptop, server] = [await machine("laptop"), await machine("server")];
  await laptop.run(RESERVE);
  await server.run("sync");
  await server.git("push -q --mirror origin");
  expect(await boardRefs()).toEqual([]);

  expect((await server.json(RESERVE)).data.next).toBe("0003");
  expect(await boardRefs()).toHaveLength(2);
  expect(await laptop.json("sync")).toMatchObject({ exit: 0, warning: [] });
});

test("an entry that lapsed over a day ago is cleaned up by whoever comes next", async () => {
  const { machine, origin, boardRefs } = await team();
  const [laptop, server] = [await machine("laptop"), await machine("server")];
  await laptop.run('announce "old work"');
  const [ref] = await boardRefs();
  const entry = { ...JSON.parse(await origin.git(`log -1 --format=%B ${ref}`)), lapses_at: "2020-01-01T00:00:00.000Z" };
  await origin.git(["update-ref", ref, await origin.git("commit-tree main^{tree}", { input: JSON.stringify(entry) })]);

  expect(await intentsOn(server)).toEqual([]);
  await server.run("sync");
  expect(await boardRefs()).toEqual([]);
});

test("activity reaches other machines, and idleness lapses there", async () => {
  const { machine } = await team();
  const [laptop, server] = [await machine("laptop"), await machine("server")];
  await laptop.run('announce "slow work"');
  const entries = readdirSync(laptop.path(".git/majordomus/entries")).map((name) => `.git/majordomus/entries/${name}`);
  const earlier = new Date(Date.now() - 5 * 3_600_000);
  for (const path of [...entries, ".git/logs/HEAD"]) utimesSync(laptop.path(path), earlier, earlier);
  await laptop.run("sync");
  expect((await server.json("peers")).data.peers).toMatchObject([{ lapsed: true }]);

  await laptop.run("checkpoint");
  await laptop.run("sync");
  expect((await server.json("peers")).data.peers).toMatchObject([{ lapsed: false }]);
});

test("an exchange costs the same round trips for one record as for many", async () => {
  const roundTrips = async (records) => {
    const { machine } = await team();
    const [laptop, server] = [await machine("laptop"), await machine("server")];
    for (const clone of [laptop, server]) {
      await Promise.all(
        Array.from({ length: records }, (_, index) => clone.run(`announce work --name n${index} --offline`)),
      );
    }
    await server.run("sync");
    const { stderr } = await laptop.run("sync", { env: { GIT_TRACE: laptop.path("trace") } });
    expect([stderr, (await intentsOn(laptop, "--offline")).length]).toEqual(["", 2 * records]);
    return laptop.read("trace").match(/built-in: git (ls-remote|push|fetch) /g).length;
  };
  expect([await roundTrips(1), await roundTrips(6)]).toEqual([4, 4]);
});

test("a SHA-256 repository shares its board too", async () => {
  const repo = await repository({ ".ai/repo/policy.yaml": "board: { remote: hub }\n" }, "--object-format=sha256");
  await repo.git("init -q --bare --object-format=sha256 ../hub.git");
  await repo.git("remote add hub ../hub.git");
  expect(await repo.json(RESERVE)).toMatchObject({ exit: 0, warning: [], data: { next: "0001" } });
  expect(await repo.git("ls-remote hub")).toContain("refs/majordomus/numbers/docs%2fadr/1");
});

test("a copy of a clone is another worker", async () => {
  const laptop = await (await team()).machine("laptop");
  await laptop.sh("majordomus sync && cp -R . ../copy && majordomus announce first --scope src");
  expect((await laptop.json("--repo ../copy announce second --scope src")).data.overlaps).toHaveLength(1);
  expect(await intentsOn(laptop)).toEqual(["first", "second"]);
});

test("a checkout whose own policy has no board follows the base's", async () => {
  const { machine } = await team();
  const [laptop, server] = [await machine("laptop"), await machine("server")];
  const older = await laptop.worktree("older");
  await older.commit({ ".ai/repo/policy.yaml": "board: { expires_after: 9h }\n" });
  await server.start("theirs");
  const theirs = (await server.json(RESERVE)).data.next;
  expect(Number((await older.json(RESERVE)).data.next)).toBe(Number(theirs) + 1);

  older.write({ ".ai": null, [`docs/adr/${theirs}-mine.md`]: "# Mine\n" });
  await older.git("add -A");
  for (const command of ["adr check", "doctor --staged"]) expect((await older.run(command)).exit).toBe(10);
  await older.run('announce "from the older one"');
  expect(await intentsOn(server)).toEqual(["from the older one"]);
});

test("a base whose policy cannot be read, and a damaged copy of the remote's board, are named", async () => {
  const { machine } = await team();
  const laptop = await machine("laptop");
  await laptop.run("sync");
  laptop.write({ ".git/majordomus/remote.json": "{" });
  expect((await laptop.json("peers --offline")).warning).toEqual([laptop.path(".git/majordomus/remote.json")]);
  expect((await laptop.json("peers")).warning).toEqual([]);

  await laptop.commit({ ".ai/repo/policy.yaml": "board: { remote: [origin] }\n" });
  await laptop.git("push -q origin main");
  laptop.write({ ".ai": null });
  expect((await laptop.json(RESERVE)).warning).toEqual(["the base's policy"]);
  expect((await laptop.run("sync")).exit).toBe(12);
});
