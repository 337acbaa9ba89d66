import { expect } from "vitest";

/** The remedy of a command's first FAIL. */
export async function remedyOf(repo, command, options = undefined) {
  const { findings } = await repo.json(command, options);
  const failure = findings.find(({ level }) => level === "FAIL");
  expect(failure, JSON.stringify(findings)).toBeDefined();
  return failure.remedy;
}

/** The commands in a remedy, as a reader would pick them out: in brackets, after a colon, or the whole of it. */
export const commandsIn = (remedy) =>
  [
    ...remedy
      .replace(/^majordomus stopped.*/, "")
      .matchAll(
        /\(((?:git|cd|cat|mkdir|cp|majordomus) (?:'[^']*'|\\.|[^')\\])*)\)|(?:^|: )((?:git|cd|majordomus) (?:'[^']*'|\\.|[^';\n\\])*)/g,
      ),
  ].map(([, bracketed, trailing]) => bracketed ?? trailing);

/** Runs a command line, which has to succeed and to leave no conflict. */
export async function pasted(repo, command, options = undefined) {
  expect(await repo.sh(command, options), command).toMatchObject({ exit: 0 });
  expect(await repo.git("ls-files --unmerged")).toBe("");
}

/** Every text that a branch has or had, or that is in the checkout. The reflog does not count. */
export async function textsKeptBy(repo) {
  const objects = (
    await repo.git(
      "rev-list --branches --objects --no-object-names --filter=object:type=blob --filter-provided-objects",
    )
  ).split("\n");
  const stored = await Promise.all(objects.map(async (id) => (await repo.exec("git", `cat-file blob ${id}`)).stdout));
  const paths = (await repo.git("ls-files -z --cached --others"))
    .split("\0")
    .filter((path) => path && repo.exists(path));
  return [...stored, ...paths.map(repo.read)];
}
