import { describe, expect, test } from "vitest";
import { listPullRequests } from "../../src/forge/pull-requests.ts";
import { write } from "../agents/clients.ts";
import { mockGitHub, mockGitLab, mockNetwork } from "../support/forge.ts";
import { testWith } from "../support/programs.ts";
import { repository } from "../support/repository.ts";
import { USUAL_TIMEOUTS } from "../support/sandbox.ts";

const list = (repo, more = {}) => listPullRequests({ cwd: repo.root, env: repo.env, remoteUrls: [], ...more });
const times = (length, make) => Array.from({ length }, (_, index) => make(index + 1));
const manyFiles = times(230, (index) => `src/${index}.ts`);

async function listThrough(repo, url) {
  await repo.git(["remote", "add", "origin", url]);
  return list(repo, { remoteUrls: [url] });
}

describe.each([
  { client: "gh", mock: mockGitHub, sign: "#", fileList: /\/files/, remote: "git@github.localhost:acme/shop.git" },
  { client: "glab", mock: mockGitLab, sign: "!", fileList: /\/diffs/, remote: "git@127.0.0.1:acme/shop.git" },
])("through $client", ({ client, mock, sign, fileList, remote }) => {
  const test = testWith(client);

  test("a pull request gives its title, branch, head and new paths, and never its body", async () => {
    const repo = await repository();
    const files = { "a.md": "added", "b.md": "modified", "c.md": "removed", "d.md": "renamed", "é f.md": "copied" };
    const commit = "c".repeat(40);
    const forge = await mock(repo, [
      { number: 7, title: "번호 ]\n[ 충돌", branch: "x-adr-0063", body: "see ADR 99", files, fork: true, commit },
      { number: 8 },
    ]);
    const listing = await list(repo);
    expect(listing).toEqual({
      reached: true,
      pullRequests: [
        {
          label: `${sign}7`,
          title: "번호 ]\n[ 충돌",
          branch: "x-adr-0063",
          isFork: true,
          headCommit: commit,
          url: expect.stringMatching(/acme\/shop\/.*\/7$/),
          paths: expect.arrayContaining(["a.md", "b.md", "c.md", "d.md"]),
          addedPaths: ["a.md", "d.md", "é f.md"],
        },
        expect.objectContaining({ label: `${sign}8`, isFork: false, addedPaths: [] }),
      ],
    });
    expect(JSON.stringify(forge.requests.map(({ body }) => body))).not.toMatch(/body|description/);
    expect(forge.strays).toEqual([]);
  });

  test("no open pull request is an answer, not a failure", async () => {
    const repo = await repository();
    await mock(repo, []);
    expect(await list(repo)).toEqual({ reached: true, pullRequests: [] });
  });

  test("every page is read", async () => {
    const repo = await repository();
    await mock(
      repo,
      times(205, (number) => ({ number, files: ["a.md"] })),
    );
    const { pullRequests } = await list(repo);
    expect(pullRequests.map(({ label }) => label)).toEqual(times(205, (number) => `${sign}${number}`));
    expect(pullRequests.map(({ addedPaths }) => addedPaths)).toEqual(times(205, () => ["a.md"]));
  });

  test("the remote alone finds the repository, and files past the first hundred are read", async () => {
    const repo = await repository();
    const forge = await mock(repo, [{ number: 1, files: manyFiles }]);
    repo.env = { ...repo.env, GH_REPO: undefined, GITLAB_REPO: undefined };
    expect(await listThrough(repo, remote)).toEqual({
      reached: true,
      pullRequests: [expect.objectContaining({ addedPaths: manyFiles })],
    });
    expect(forge.strays).toEqual([]);
  });

  test("the repository that is asked is the base's, whatever the other remotes are called", async () => {
    const repo = await repository({ "docs/adr/0001-a.md": "# 1\n" });
    const forge = await mock(repo, [{ number: 1, title: "ADR 2" }]);
    repo.env = { ...repo.env, GH_REPO: undefined, GITLAB_REPO: undefined };
    await repo.git(["remote", "add", "upstream", remote.replace("acme", "vendor")]);
    await repo.git(["remote", "add", "origin", remote]);
    await repo.git("update-ref refs/remotes/origin/main HEAD");
    await repo.git("update-ref refs/remotes/upstream/main HEAD");
    expect((await repo.json("adr next")).data.next).toBe("0003");
    expect(JSON.stringify(forge.requests)).not.toContain("vendor");
    await repo.run("adr next --base upstream/main");
    expect(JSON.stringify(forge.requests)).toContain("vendor");
  });

  test("a file list that fails leaves the rest, and is named", async () => {
    const repo = await repository();
    const forge = await mock(repo, [{ number: 1, title: "ADR 5", files: manyFiles }]);
    forge.fail("garbage", fileList);
    expect(await list(repo)).toMatchObject({
      pullRequests: [{ title: "ADR 5" }],
      incomplete: expect.stringContaining(`not every file of ${sign}1 was read`),
    });
  });

  // glab retries a 500 until the time is up, which is the same case as a hang.
  for (const fault of [401, "garbage", client === "gh" ? "hang" : 500]) {
    test(`a forge that answers with ${fault} is unreachable, with a next step`, async () => {
      const repo = await repository();
      (await mock(repo, [{ number: 1 }])).fail(fault);
      Object.assign(repo.env, USUAL_TIMEOUTS);
      const reason = expect.stringMatching(RegExp(`^${client} .*(auth status|--offline)$`));
      expect(await list(repo)).toEqual({ reached: false, reason });
    });
  }

  test("settings that force colour, a warning or a debug log change nothing", async () => {
    const repo = await repository();
    await mock(repo, [{ number: 1 }]);
    Object.assign(repo.env, { CLICOLOR_FORCE: "1", GH_FORCE_TTY: "1", NO_PROMPT: "1", DEBUG: "1", GH_DEBUG: "api" });
    expect(await list(repo)).toMatchObject({ pullRequests: [{ label: `${sign}1` }] });
  });
});

testWith("gh")("titles and branches are kept when GitHub cannot list files", async () => {
  const repo = await repository();
  (await mockGitHub(repo, [{ number: 1, title: "ADR 5" }])).fail(500, /files/);
  expect(await list(repo)).toMatchObject({
    pullRequests: [{ title: "ADR 5" }],
    incomplete: expect.stringContaining("no files were read"),
  });
});

testWith("gh")("without change types every path counts as added", async () => {
  const repo = await repository();
  await mockGitHub(repo, [{ number: 1, files: { "a.md": undefined } }]);
  expect(await list(repo)).toMatchObject({ pullRequests: [{ addedPaths: ["a.md"] }] });
});

testWith("gh")("a pull request with more files than GitHub lists is incomplete", async () => {
  const repo = await repository();
  await mockGitHub(repo, [{ number: 1, files: times(3001, (index) => `${index}.md`) }]);
  expect((await list(repo)).incomplete).toBe("not every file of #1 was read: GitHub lists only 3000");
});

testWith("glab")("the pages before one that fails are kept", async () => {
  const repo = await repository();
  (
    await mockGitLab(
      repo,
      times(101, (number) => ({ number })),
    )
  ).fail(403, /\bpage=2/);
  const { pullRequests, incomplete } = await list(repo);
  expect(pullRequests).toHaveLength(100);
  expect(incomplete).toContain("only the newest 100 were read");
});

testWith("gh")("the pages that GitHub sent in time count, and the agent hears that others did not come", async () => {
  const repo = await repository({ "docs/adr/0001-a.md": "# 1\n" });
  const pullRequests = times(250, (number) => ({ number, files: number === 150 ? ["docs/adr/0002-b.md"] : [] }));
  (await mockGitHub(repo, pullRequests)).fail("hang", /"endCursor":"200"/);
  Object.assign(repo.env, USUAL_TIMEOUTS);
  const [next, free] = await Promise.all([repo.json("adr next"), write("claude", repo, "docs/adr/0005-mine.md")]);
  expect(next).toMatchObject({ warning: ["pull requests"], data: { next: expect.stringMatching(/^000[36]$/) } });
  expect(next.data.sources.at(-1)).toMatchObject({ highest: "0002", reason: expect.stringContaining("newest 200") });
  expect(free).toMatchObject({ blocked: null, told: expect.stringMatching(/pull requests.*not fully checked/) });
});

testWith("gh")("an agent hears once that the forge did not answer", async () => {
  const repo = await repository({ "docs/adr/0001-a.md": "# 1\n" });
  (await mockGitHub(repo)).fail(500);
  expect((await write("claude", repo, "docs/adr/0002-b.md")).told).toMatch(/gh failed.*not fully checked/);
  expect((await write("claude", repo, "docs/adr/0003-c.md")).told).toBeNull();
});

testWith("gh", "glab")(
  "on a host that only a client's own settings know, the base's repository is asked too",
  async () => {
    const repo = await repository();
    const forge = await mockGitLab(repo, [{ number: 3 }]);
    repo.env = { ...repo.env, GITLAB_HOST: undefined, GITLAB_REPO: undefined };
    const remoteUrls = ["acme", "vendor"].map((owner) => `https://127.0.0.1/${owner}/shop.git`);
    await repo.sh(`git remote add origin ${remoteUrls[0]} && git remote add upstream ${remoteUrls[1]}`);
    expect(await list(repo, { remoteUrls })).toMatchObject({ pullRequests: [{ label: "!3" }] });
    expect(forge.strays).toEqual([]);
  },
);

testWith("gh", "glab")("a self-hosted GitLab that only glab's own settings know is found", async () => {
  const repo = await repository();
  const forge = await mockGitLab(repo, [{ number: 3, files: ["a.md"] }]);
  repo.env = { ...repo.env, GITLAB_HOST: undefined, GITLAB_REPO: undefined };
  const listing = await listThrough(repo, "https://127.0.0.1/acme/shop.git");
  expect(listing).toMatchObject({ pullRequests: [{ label: "!3", addedPaths: ["a.md"] }] });
  expect(forge.strays).toEqual([]);
});

for (const url of [
  undefined,
  "../acme/shop.git",
  "file:///acme/shop.git",
  "https://git.example.invalid/acme/shop.git",
]) {
  testWith("gh", "glab")(`no host is contacted for a repository whose remote is ${url ?? "absent"}`, async () => {
    const repo = await repository();
    const network = await mockNetwork(repo);
    Object.assign(repo.env, { GH_TOKEN: "dummy", GITLAB_TOKEN: "dummy" });
    const reason = expect.stringMatching(url?.startsWith("https") ? /^neither gh nor glab/ : /^no remote is on/);
    expect(await (url ? listThrough(repo, url) : list(repo))).toEqual({ reached: false, reason });
    expect([...network.strays, ...network.requests]).toEqual([]);
  });
}

test.each([
  ["git@github.com:acme/shop.git", "gh"],
  ["https://user:secret@GitHub.com/acme/shop", "gh"],
  ["ssh://git@gitlab.com:22/acme/shop.git", "glab"],
])("for %s, a missing %s is named", async (url, client) => {
  const repo = await repository();
  expect(await list(repo, { env: { PATH: repo.root }, remoteUrls: ["/srv/mirror.git", url] })).toEqual({
    reached: false,
    reason: `${client} is not installed; install it, or pass --offline`,
  });
});
