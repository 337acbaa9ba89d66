import { describe, expect, test } from "vitest";
import { SILENT, write } from "../agents/clients.ts";
import { decisions, next } from "../numbers/support.ts";
import { repository } from "../support/repository.ts";
import { on, story, verdicts } from "./support.ts";

const NOON = Date.parse("2024-01-01T12:00:00Z");
const RELEASE = "--base release";

describe("against a release branch", () => {
  const withRelease = async (...commits) =>
    story(
      await repository(decisions("0001-start")),
      on("release", { VERSION: "1" }),
      on("draft", { "retry.ts": "draft" }),
      on("main", { "retry.ts": "v2", ...decisions("0002-retries") }),
      on("heir", { "faq.md": "questions" }),
      on("mine", {}, { from: "release" }),
      ...commits,
    );

  test("a file of the default branch only warns, and no branch holds it for having inherited it", async () => {
    const repo = await withRelease();
    const { exit, warning, data } = await repo.json(`collision-check --new retry.ts ${RELEASE}`);
    expect({ exit, warning }).toEqual({ exit: 0, warning: ["retry.ts"] });
    expect(data.collisions.map(({ holder }) => holder).sort()).toEqual(["draft", "main"]);
    await repo.commit({ "retry.ts": "v1" });
    for (const mode of ["--added", "--all"])
      expect((await repo.json(`collision-check ${mode} ${RELEASE}`)).failing).toEqual([]);
  });

  test("what a branch off the default one added itself still collides, and so does another backport", async () => {
    const repo = await withRelease(
      on("backport", { "retry.ts": "theirs" }, { from: "release" }),
      on("mine", { "retry.ts": "v1", "faq.md": "mine" }),
    );
    const { data } = await repo.json(`collision-check ${RELEASE}`);
    const blocking = data.collisions.filter(({ excuse }) => !excuse).map(({ path, holder }) => `${path} ${holder}`);
    expect(blocking).toEqual(["faq.md heir", "retry.ts backport"]);
  });

  test("a decision of the default branch keeps its number, though it is the younger", async () => {
    const repo = await withRelease(on("mine", decisions("0002-mine"), { time: NOON }));
    const { exit, findings, data } = await repo.json(`adr check ${RELEASE}`);
    expect([exit, data.collisions.map(({ holder }) => holder)]).toEqual([10, ["main"]]);
    expect(findings[0].message).toContain("so this one moves");
  });

  test("status counts how far a checkout is behind the release itself", async () => {
    const repo = await withRelease(on("release", { VERSION: "2" }));
    await repo.git("switch -q heir");
    expect((await repo.json(`status ${RELEASE}`)).data.checkouts).toMatchObject([{ behind: 2 }]);
  });
});

test("a remote's HEAD that is only somebody's branch is no trunk beside main", async () => {
  const repo = await story(await repository(), on("theirs", { "a.ts": "1" }), on("mine", { "a.ts": "2" }));
  expect(await verdicts(await repo.clone("copy"), "--base origin/main")).toEqual(["collision a.ts origin/theirs"]);
});

describe("a release of the policy's base", () => {
  const releasing = async (...commits) => {
    const repo = await story(
      await repository({ ".ai/repo/policy.yaml": "base: dev\n", ...decisions("0001-start") }),
      on("loser", { "session.ts": "lost", "notes.md": "lost", ...decisions("0002-lost") }, { time: NOON }),
      on("dev", { "session.ts": "won", ...decisions("0002-won") }),
      ...commits,
    );
    await repo.git("switch -q dev");
    return repo;
  };

  test("is not stopped by a branch that lost", async () => {
    const repo = await releasing();
    const { exit, findings } = await repo.json("gate collision-check adr-collision --base main");
    expect(exit).toBe(0);
    expect(findings.map(({ message }) => message).join()).toContain("judged on the way into dev");
  });

  test("answers for what a release branch adds on top, and for a number that the base has taken", async () => {
    const repo = await releasing(
      on("main", decisions("0002-hotfix")),
      on("v2", { "notes.md": "mine" }, { from: "dev" }),
    );
    expect((await repo.json("collision-check --base main --head v2")).failing).toEqual(["notes.md"]);
    expect((await repo.json("adr check --base main")).failing).toEqual(["docs/adr/0002-won.md"]);
  });
});

describe("in a fork that lags", () => {
  async function forked() {
    const project = await repository();
    await project.sh("git clone -q --bare . ../fork.git; git clone -q ../fork.git ../mine");
    await story(project, on("abandoned", { "queue.ts": "draft" }), on("main", { "queue.ts": "final" }));
    const mine = new project.constructor(project.path("../mine"), project.box);
    await mine.sh("git remote add project ../repo; git fetch -q project");
    return mine;
  }
  const baseOf = async (repo, flags = "") => (await repo.json(`collision-check ${flags}`)).data.base;

  test("work that was started from the project's branch has that as its base, in the hook too", async () => {
    const mine = await forked();
    await mine.git("switch -qc feature project/main");
    await mine.commit({ "mine.ts": "1" });
    expect(await mine.json("collision-check")).toMatchObject({
      exit: 0,
      data: { base: "project/main", paths: ["mine.ts"] },
    });
    expect(await write("claude", mine, "other.ts")).toMatchObject(SILENT);
    expect(await baseOf(mine, "--base origin/main")).toBe("origin/main");
    mine.write({ ".ai/repo/policy.yaml": "base: origin/main\n" });
    expect(await baseOf(mine)).toBe("project/main");
    await mine.git("switch -q main");
    expect([await baseOf(mine), await baseOf(mine, "--head feature")]).toEqual(["origin/main", "project/main"]);
  });

  test("a remote that the work was deployed to is no base", async () => {
    const mine = await forked();
    await mine.start("feature", { "queue.ts": "mine" });
    await mine.sh("git init -q --bare ../live.git; git remote add live ../live.git; git push -q live feature:main");
    expect(await mine.json("collision-check")).toMatchObject({ exit: 11, data: { base: "origin/main" } });
  });
});

describe("a history that shares nothing with the base", () => {
  const withPages = async () =>
    story(
      await repository(decisions("0001-start")),
      on("pages", { "index.html": "built", ...decisions("0001-start", "0002-old", "0040-old") }, { from: null }),
    );

  test("holds no path and no number, in its checkout either", async () => {
    const repo = await withPages();
    expect(await next(repo)).toBe("0002");
    await repo.sh("git tag built pages; git worktree add -q ../pages pages; echo new > ../pages/about.html");
    await repo.commit({ "index.html": "mine", "about.html": "mine", ...decisions("0002-mine") });
    expect([await verdicts(repo), await verdicts(repo, "--all")]).toEqual([[], []]);
    expect(await repo.json("adr check")).toMatchObject({ exit: 0, warning: [] });
  });

  test("holds both once a branch has merged it", async () => {
    const repo = await withPages();
    await repo.sh("git switch -qc vendored; git merge -q --allow-unrelated-histories pages; git switch -q mine");
    expect([await verdicts(repo, "--new index.html"), await next(repo)]).toEqual([
      ["collision index.html vendored"],
      "0041",
    ]);
  });

  test("is only warned of the others when it is the head", async () => {
    const repo = await story(await repository(), on("pages", { "README.md": "built" }, { from: null }));
    expect(await repo.json("collision-check --head pages")).toMatchObject({ exit: 0, warning: ["README.md"] });
  });
});
