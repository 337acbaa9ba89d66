import { writeFrom } from "../agents/clients.ts";
import { decisions } from "../numbers/support.ts";
import { on, story } from "../paths/support.ts";
import { policy } from "../support/policy.ts";
import { preloading } from "../support/preloading.ts";
import { repository } from "../support/repository.ts";
import { done } from "../tasks/support.ts";

export const ignoring = (branches) =>
  policy(`collisions: { ignore_branches: ["${branches}"] }\nscope: { always: ["docs/**"] }\nverify: npm test`);

/** Every question that the cache may help with. In `hook PATH`, Claude Code is about to write that file. */
export const QUESTIONS = [
  "hook lib/new.ts",
  "collision-check --new lib/new.ts lib/a.ts lib/b.ts --json",
  "collision-check --added --verbose",
  "collision-check lib",
  "collision-check --all",
  "adr check",
  "status --json",
];

/** An edited policy, a task with a glob, a sibling on `b`, and a path and a number that are each taken twice. */
export async function busyRepository(...commits) {
  const repo = await story(
    await repository({ "lib/old.ts": "old\n", ...decisions("0001-start"), ...ignoring("x*") }),
    on("main", { "README.md": "# Example\n" }),
    on("mine", { "lib/a.ts": "mine\n", ...decisions("0002-mine") }),
    on("b", { "lib/a.ts": "b\n", "lib/new.ts": "b\n" }),
    on("c", { "lib/b.ts": "c\n", ...decisions("0002-theirs") }),
    on("d", { "lib/old.ts": "d\n", "lib/new.ts": "d\n" }),
    ...commits,
  );
  await repo.git("worktree add -q ../sibling b");
  await done(repo, 'start work --scope "lib/**/*.ts"');
  return repo;
}

/** Answers say how long ago things happened. */
const stoppedClock = (now) => `
globalThis.Date = class extends Date {
  constructor(...given) { super(...(given.length > 0 ? given : [${now}])); }
  static now() { return ${now}; }
};`;

/** Gives a way to ask in `repo` at one fixed moment, with `script` loaded into the command. */
export function askingIn(repo) {
  const clock = stoppedClock(Date.now() + 600_000);
  return (script = "") => {
    const options = preloading(repo, clock + script);
    return async (question) => {
      const [, path] = /^hook (.*)/.exec(question) ?? [];
      const input = path && JSON.stringify(writeFrom("claude", repo, path));
      const { exit, stdout, stderr } = await repo.run(path ? "hook claude" : question, { ...options, input });
      return { exit, stdout, stderr };
    };
  };
}

/** The answer to each question, with `prepare` called before every one. */
export async function answersTo(ask, prepare = () => {}) {
  const answers = {};
  for (const question of QUESTIONS) {
    prepare();
    answers[question] = await ask(question);
  }
  return answers;
}
