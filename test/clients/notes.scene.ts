import { expect, test } from "vitest";
import { CLIENTS } from "./drivers/index.ts";
import { play } from "./support/play.ts";
import { commit, peer, project } from "./support/project.ts";

const SAME_WORK = "likely the same work";

/** A client may put words of its own before a note, on the same line. */
const notesIn = (text) => text.match(/majordomus note:.*/g) ?? [];

/** Of all the notes in a conversation, one has all these words, and it answers one of these steps. */
function expectOneNote(agent, steps, words, what) {
  // One about similar work may cite any path as its evidence.
  const isIt = (note) =>
    words.every((word) => note.includes(word)) && note.includes(SAME_WORK) === words.includes(SAME_WORK);
  const heard = agent.after(...steps);
  expect.soft(notesIn(heard).some(isIt), `${what}: a note names ${words.join(", ")} in:\n${heard}\n`).toBe(true);
  expect.soft(notesIn(agent.after()).filter(isIt).slice(1), `${what}: the note is not repeated`).toEqual([]);
}

const limiter = (field) => `export class TokenBucket {
  refillTokens(elapsed) {
    this.${field} += elapsed * BUCKET_REFILL_RATE;
  }
}
export const BUCKET_REFILL_RATE = 10;
export function takeBucketToken(bucket) {
  return bucket.${field}-- > 0;
}
`;

for (const client of CLIENTS) {
  test(`${client.name}: each note about a write reaches the model once`, async () => {
    const repo = await project(client);
    await peer(repo, "scheduling", { "src/jobs/nightly.js": "theirs\n" }, "Run at night");
    await peer(repo, "tuning", { "lib/limits.txt": repo.read("lib/limits.txt").replace("= 3", "= 9") }, "Try harder");
    await peer(repo, "throttling", { "lib/throttle.js": limiter("tokens") }, "Throttle with a token bucket");

    const { agent } = await play(client, repo, {
      // Not every client's tool makes folders.
      makeFolder: client.shell("mkdir src/jobs"),
      sharedFolder: client.create(repo.path("src/jobs/hourly.js"), "ours\n"),
      sharedFolderAgain: client.create(repo.path("src/jobs/weekly.js"), "ours too\n"),
      sharedFile: client.edit(repo.path("lib/limits.txt"), "retries = 3", "retries = 5"),
      sharedFileAgain: client.edit(repo.path("lib/limits.txt"), "retries = 5", "retries = 6"),
      sameWork: client.create(repo.path("src/app/rate.js"), limiter("level")),
      nextCommand: client.shell("echo one"),
      laterCommand: client.shell("echo two"),
    });

    expectOneNote(agent, ["sharedFolder"], ["scheduling", "src/jobs"], "a folder that a peer also creates");
    expectOneNote(agent, ["sharedFile"], ["tuning", "lib/limits.txt", "same lines"], "a line that a peer has changed");
    expectOneNote(agent, ["sameWork", "nextCommand"], ["throttling", SAME_WORK], "work that has become the same");
    expect.soft(repo.exists("src/jobs/hourly.js"), "a note stops no new file").toBe(true);
    expect.soft(repo.read("lib/limits.txt"), "a note stops no edit").toContain("retries = 6");
  });

  test(`${client.name}: each note after a shell command reaches the model once`, async () => {
    const repo = await project(client);
    const theirs = { "src/queue.js": "fifo\n", "src/mail.js": "smtp\n", "docs/adr/0002-retry.md": "# 2. Retry\n" };
    const other = await peer(repo, "queueing", theirs, "Add a queue");

    const { agent } = await play(client, repo, {
      harmless: client.shell("echo ours > src/report.js"),
      takenPath: client.shell("echo stack > src/queue.js"),
      takenPathAndFailure: client.shell("echo letter > src/mail.js && ls no-such-file"),
      takenNumber: client.shell("echo '# 2. CSV' > docs/adr/0002-csv.md"),
      ownPath: client.create(repo.path("src/cache.js"), "memory\n"),
      peerTakesIt: () => commit(other, { "src/cache.js": "disk\n" }, "Keep results"),
      nextCommand: client.shell("echo one"),
      laterCommand: client.shell("echo more >> src/queue.js"),
    });

    expect.soft(notesIn(agent.after("harmless")), "a command that meets nobody gets no note").toEqual([]);
    expectOneNote(agent, ["takenPath"], ["queueing", "src/queue.js"], "a path that a peer has");
    expectOneNote(agent, ["takenPathAndFailure"], ["queueing", "src/mail.js"], "the same, by a command that fails");
    expectOneNote(agent, ["takenNumber"], ["queueing", "0002"], "a number that a peer has");
    expectOneNote(agent, ["nextCommand"], ["queueing", "src/cache.js"], "a path that a peer takes later");
  });
}
