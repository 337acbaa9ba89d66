import { describe, expect, test } from "vitest";
import { write } from "../agents/clients.ts";
import { decisions } from "../numbers/support.ts";
import { agent, concernsOf, lines } from "../overview/fleet.ts";
import { repository } from "../support/repository.ts";
import { done } from "../tasks/support.ts";

const PATH = "src/retry.ts";
const DECISION = "docs/adr/0002-mine.md";
const THEIRS = { [PATH]: "theirs\n" };
const THEIR_DECISION = decisions("0002-other");

async function onMine() {
  const repo = await repository({ "src/app.ts": "app\n", ...decisions("0001-start") });
  await repo.start("mine");
  return repo;
}

/** Squashes a branch into the base, and comes back. */
async function land(repo, branch) {
  await repo.git("switch -q main");
  await repo.squash(branch);
  await repo.git("switch -q mine");
}

/** What findings say, in few words: each holder that they name, "accepted", "gap", and anything unforeseen in full. */
function gistOf(findings) {
  const words = findings.flatMap(({ level, category, subject, message }) => {
    if (level === "OK" || level === "INFO" || category === "wiring") return [];
    if (subject === "single-branch clone") return ["gap"];
    if (!["collision", "adr"].includes(category)) return [`${category} ${subject} ${message}`];
    // The base is also named as what was compared.
    return message.replace(/\(base .*/, "").match(/\b(theirs|sibling|main|v1|accepted)\b/g) ?? [];
  });
  return [...new Set(words)].sort();
}

async function answerOf(checkout, command) {
  const { exit, findings } = await checkout.json(command);
  return { exit, says: gistOf(findings) };
}

async function answerOfHook(checkout, path) {
  const { exit, blocked, told, gap } = await write("claude", checkout, path);
  // A note has neither a level nor a category.
  const text = (blocked ?? told ?? gap ?? "").replace(
    /^majordomus note: (?=.*(not fully checked)|)/gm,
    (_, isGap) => `WARN ${isGap ? "unchecked" : "collision"}  `,
  );
  const found = [...text.matchAll(/^(\w+) (\w+) {2}(.*?) — (.*?)(?:\. Next: .*)?$/gm)];
  return {
    exit,
    says: gistOf(found.map(([, level, category, subject, message]) => ({ level, category, subject, message }))),
  };
}

/** The screen is drawn from the concerns, so they must say what the findings say. */
async function answerOfStatus(checkout) {
  const { exit, data } = await checkout.json("status");
  const concerns = data.concerns.filter(({ holders }) => holders.includes("mine"));
  const named = concerns.map(({ kind, subject, holders, urgent }) => ({
    level: "WARN",
    category: kind === "number" ? "adr" : kind,
    subject,
    message: `${holders.join(" ")} ${urgent || kind !== "collision" ? "" : "accepted"}`,
  }));
  return { exit, says: gistOf([...named, ...data.unmeasured]) };
}

/** Each command has an exit code of its own for a collision and for a gap. */
function answer(says, { held = 0, gap = 0 } = {}) {
  if (says.includes("gap")) return { exit: gap, says };
  return { exit: says.length > 0 && !says.includes("accepted") ? held : 0, says };
}

const withTheirs = (repo) => repo.branch("theirs", THEIRS);

/** `says` is the answer before the file is written, and also after, unless `onceWritten` differs. */
const PATHS = {
  "nobody has it": { says: [], arrange: (repo) => repo.branch("theirs", { "src/other.ts": "other\n" }) },
  "a branch has it": { says: ["theirs"], arrange: withTheirs },
  "only a remote's branch has it": {
    says: ["theirs"],
    async arrange(repo) {
      await withTheirs(repo);
      await repo.publish();
      await repo.git("branch -qD theirs");
    },
  },
  "a sibling has not committed it": {
    says: ["sibling"],
    arrange: async (repo) => (await repo.worktree("sibling")).write(THEIRS),
  },
  "a branch and a sibling have it": {
    says: ["sibling", "theirs"],
    async arrange(repo) {
      await withTheirs(repo);
      await agent(repo, "sibling", { [PATH]: "a third\n" });
    },
  },
  "the base has gained it": { says: ["main"], arrange: (repo) => repo.commitOn("main", THEIRS) },
  "its holder was squashed into the base": {
    says: ["main"],
    async arrange(repo) {
      await withTheirs(repo);
      await land(repo, "theirs");
    },
  },
  "its holder's worktree was squashed, and the base has changed it since": {
    says: ["main"],
    async arrange(repo) {
      await agent(repo, "sibling", THEIRS);
      await land(repo, "sibling");
      await repo.commitOn("main", { [PATH]: "improved\n" });
    },
  },
  "its holder's worktree was squashed, and the base has deleted it since": {
    says: [],
    async arrange(repo) {
      await agent(repo, "sibling", THEIRS);
      await land(repo, "sibling");
      await repo.commitOn("main", { [PATH]: null });
    },
  },
  "this branch is stacked on its holder": {
    says: [],
    async arrange(repo) {
      await withTheirs(repo);
      await repo.git("merge -q theirs");
      await repo.commitOn("theirs", { [PATH]: "theirs, further\n" });
      repo.write({ [PATH]: null });
    },
  },
  "a branch has the bytes that will be written": {
    says: ["theirs"],
    onceWritten: [],
    arrange: (repo) => repo.branch("theirs", { [PATH]: "ours\n" }),
  },
  "the collision is accepted": {
    says: ["accepted", "theirs"],
    async arrange(repo) {
      await withTheirs(repo);
      await done(repo, `accept ${PATH} --why "two attempts"`);
    },
  },
  "the policy ignores its holder": {
    says: [],
    async arrange(repo) {
      await withTheirs(repo);
      await repo.commit({ ".ai/repo/policy.yaml": 'collisions: { ignore_branches: ["the*"] }\n' });
    },
  },
  "a single-branch clone cannot see its holder": {
    says: ["gap"],
    async arrange(repo) {
      await withTheirs(repo);
      return narrowCloneOf(repo);
    },
  },
};

async function narrowCloneOf(repo) {
  const clone = await repo.clone("narrow", "--single-branch --branch main");
  await clone.start("mine");
  return clone;
}

describe("every command names the same holders of a path, when", () => {
  test.each(Object.keys(PATHS))("%s", async (name) => {
    const { arrange, says, onceWritten = says } = PATHS[name];
    const origin = await onMine();
    const arranged = await arrange(origin);
    const repo = arranged?.root ? arranged : origin;
    const answers = {
      "collision-check --new": await answerOf(repo, `collision-check --new ${PATH}`),
      "collision-check PATH": await answerOf(repo, `collision-check ${PATH}`),
      announce: await answerOf(repo, `announce retries --scope ${PATH}`),
      start: await answerOf(repo, `start retries --scope ${PATH}`),
      hook: await answerOfHook(repo, PATH),
    };
    repo.write({ [PATH]: "ours\n" });
    await repo.git(["add", PATH]);
    for (const command of ["collision-check", "doctor", "doctor --staged", "gate"]) {
      answers[command] = await answerOf(repo, command);
    }
    answers.status = await answerOfStatus(repo);
    await repo.commit();
    answers["gate, committed"] = await answerOf(repo, "gate");
    answers["status, committed"] = await answerOfStatus(repo);

    const strict = { held: 11, gap: 12 };
    expect(answers).toEqual({
      "collision-check --new": answer(says, strict),
      "collision-check PATH": answer(says, strict),
      announce: answer(says),
      start: answer(says),
      hook: answer(says, { held: 2 }),
      "collision-check": answer(onceWritten, strict),
      doctor: answer(onceWritten),
      "doctor --staged": answer(onceWritten),
      gate: answer(onceWritten, strict),
      status: answer(onceWritten),
      "gate, committed": answer(onceWritten, strict),
      "status, committed": answer(onceWritten),
    });
  });
});

const NUMBERS = {
  "nobody has it": { says: [], arrange: (repo) => repo.branch("theirs", { "src/other.ts": "other\n" }) },
  "this branch has reserved it": { says: [], arrange: (repo) => done(repo, "adr next --reserve --offline") },
  "a branch has it": { says: ["theirs"], arrange: (repo) => repo.branch("theirs", THEIR_DECISION) },
  "a sibling has not committed it": {
    says: ["sibling"],
    arrange: async (repo) => (await repo.worktree("sibling")).write(THEIR_DECISION),
  },
  "a sibling has reserved it": {
    says: ["sibling"],
    arrange: async (repo) => done(await repo.worktree("sibling"), "adr next --reserve --offline"),
  },
  "only a tag has it": {
    says: ["v1"],
    async arrange(repo) {
      await repo.branch("gone", THEIR_DECISION);
      await repo.sh("git tag v1 gone && git branch -qD gone");
    },
  },
  "the base has gained it": { says: ["main"], arrange: (repo) => repo.commitOn("main", THEIR_DECISION) },
  "its holder was squashed into the base": {
    says: ["main"],
    async arrange(repo) {
      await repo.branch("theirs", THEIR_DECISION);
      await land(repo, "theirs");
    },
  },
};

describe("every command names the same holders of a number, when", () => {
  test.each(Object.keys(NUMBERS))("%s", async (name) => {
    const { arrange, says } = NUMBERS[name];
    const repo = await onMine();
    await arrange(repo);
    const answers = {
      announce: await answerOf(repo, "announce deciding --number adr:2 --offline"),
      start: await answerOf(repo, `start "write ADR 2" --scope ${DECISION} --offline`),
      hook: await answerOfHook(repo, DECISION),
    };
    repo.write({ [DECISION]: "# 2. Mine\n" });
    await repo.git("add -A");
    answers["announce, written"] = await answerOf(repo, "announce deciding --number adr:2 --offline");
    for (const command of ["adr check", "doctor", "doctor --staged", "gate"]) {
      answers[command] = await answerOf(repo, command);
    }
    answers.status = await answerOfStatus(repo);

    const refused = answer(says, { held: 10 });
    expect(answers).toEqual({
      announce: refused,
      hook: answer(says, { held: 2 }),
      "announce, written": refused,
      // A title only cites a decision that the base has.
      start: answer(says.includes("main") ? [] : says),
      "adr check": refused,
      doctor: refused,
      "doctor --staged": refused,
      gate: refused,
      status: answer(says),
    });
  });
});

test("a file is shared with a worktree until that one's version lands, whatever the base does to it next", async () => {
  const edited = (edits) => ({ "a.ts": lines("a", edits) });
  const repo = await repository(edited({}));
  await agent(repo, "sibling", edited({ 0: "theirs" }));
  const mine = await agent(repo, "mine", edited({ 29: "ours" }));
  const holders = async () => ({
    status: (await concernsOf(mine, "shared")).flatMap(({ holders }) => holders.filter((name) => name !== "mine")),
    "collision-check": (await answerOf(mine, "collision-check a.ts")).says.filter((name) => name !== "main"),
  });
  expect(await holders()).toEqual({ status: ["sibling"], "collision-check": ["sibling"] });
  await repo.squash("sibling");
  expect(await holders()).toEqual({ status: [], "collision-check": [] });
  await repo.commit(edited({ 0: "theirs", 15: "the base's" }));
  expect(await holders()).toEqual({ status: [], "collision-check": [] });
});
