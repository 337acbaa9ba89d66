import { repository } from "../support/repository.ts";

/** A file long enough for two edits to merge, and for git to follow its renaming. */
export const lines = (name, edits = {}) =>
  Array.from({ length: 30 }, (_, index) => `${edits[index] ?? `${name} line ${index}`}\n`).join("");

/** A worktree with one commit for each of `commits`. */
export async function agent(repo, name, ...commits) {
  const checkout = await repo.worktree(name);
  for (const files of commits) await checkout.commit(files);
  return checkout;
}

export const concernsOf = async (checkout, kind) =>
  (await checkout.json("status")).data.concerns.filter((concern) => concern.kind === kind);

/** Without the search for the same work, which edits that are made up alike would set off. */
export const apart = (files) => repository({ ".ai/repo/policy.yaml": "guard: { similar: off }\n", ...files });

/** a, b and c change line 3 of src/app.ts, and d and e change line 28. */
export async function fiveInTwoPlaces() {
  const repo = await apart({ "src/app.ts": lines("app") });
  for (const [name, line] of Object.entries({ a: 2, b: 2, c: 2, d: 27, e: 27 }))
    await agent(repo, name, { "src/app.ts": lines("app", { [line]: `by ${name}` }) });
  return repo;
}

/** A repository whose board goes through a remote, and a second clone of it, as on another machine. */
export async function twoMachines() {
  const repo = await repository({ ".ai/repo/policy.yaml": "version: 1\nboard: { remote: origin }\n" });
  const remote = await repo.publish();
  return { repo, remote, server: await remote.clone("server") };
}
