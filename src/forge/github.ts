import { uniqueBy } from "../core/collections.ts";
import { type Answer, askForList, type Fields, failed, type Inquiry, itemsIn, objectsIn, textIn } from "./client.ts";
import { type Files, type PullRequest, type Reading, withFiles } from "./listing.ts";

const FIELDS = ["number", "title", "headRefName", "headRefOid", "isCrossRepository", "url"];

const PAGE = 100;

/** The list carries no more than this for each pull request. */
const FILES_IN_LIST = 100;

export async function readGitHub(inquiry: Inquiry): Promise<Answer<Reading>> {
  // With files the query is far slower, and can fail on a busy repository where the plain one still answers.
  const [plainPage, fullPage] = [firstPage(inquiry, FIELDS), firstPage(inquiry, [...FIELDS, "files", "changedFiles"])];
  const first = await plainPage.then((answer) => ("value" in answer ? answer : fullPage));
  if ("failure" in first) return first;
  const more = first.value.length === PAGE ? textIn(first.value[0]?.url) : undefined;
  const [plain, full] = await Promise.all(
    more === undefined ? [first, fullPage] : [everyPage(inquiry, more, false), everyPage(inquiry, more, true)],
  );

  const withTheirFiles = new Map(
    [...itemsIn(await fullPage), ...itemsIn(full)].map((fields) => [fields.number, fields]),
  );
  const all = uniqueBy([...first.value, ...itemsIn(plain), ...withTheirFiles.values()], ({ number }) => number);
  const bare = all.filter(({ number }) => !withTheirFiles.has(number)).length;
  const gaps = [];
  if ("failure" in plain && "failure" in full)
    gaps.push(`only the newest ${all.length} were read: ${plain.failure.reason}`);
  if ("failure" in full && bare > 0) {
    gaps.push(`no files were read${bare < all.length ? ` of ${bare} of them` : ""}: ${full.failure.reason}`);
  }
  return withFiles(
    all
      .map((fields) => withTheirFiles.get(fields.number) ?? fields)
      .map((fields) => ({
        pullRequest: pullRequestOf(fields),
        readFiles: hasMoreFiles(fields) ? () => readFiles(inquiry, fields) : undefined,
      })),
    gaps,
  );
}

const firstPage = (inquiry: Inquiry, fields: readonly string[]) =>
  askForList(inquiry, "gh", ["pr", "list", "--limit", `${PAGE}`, "--json", fields.join()], "number");

/** `gh pr list` prints nothing until it has every page. This prints each as it comes. `url` is any pull request's. */
function everyPage(inquiry: Inquiry, url: string, wantsFiles: boolean): Promise<Answer<Fields[]>> {
  const files = wantsFiles ? `changedFiles files(first: ${FILES_IN_LIST}) { nodes { path changeType } }` : "";
  const query = `query PullRequestList($owner: String!, $repo: String!, $limit: Int!, $endCursor: String) {
    repository(owner: $owner, name: $repo) {
      pullRequests(states: OPEN, first: $limit, after: $endCursor, orderBy: { field: CREATED_AT, direction: DESC }) {
        nodes { ${FIELDS.join(" ")} ${files} }
        pageInfo { hasNextPage endCursor }
      }
    }
  }`;
  const host = hostOf(inquiry.env, url);
  if (!host) return Promise.resolve(failed("its address is missing from the list"));
  const [owner, repo] = url.split("/").slice(-4);
  const variables = ["-f", `query=${query}`, "-f", `owner=${owner}`, "-f", `repo=${repo}`, "-F", `limit=${PAGE}`];
  const shape = ".data.repository.pullRequests.nodes | map(.files = .files.nodes)";
  const args = ["api", "graphql", `--hostname=${host}`, "--paginate", "--jq", shape, ...variables];
  return askForList(inquiry, "gh", args, "number");
}

const pullRequestOf = (fields: Fields): PullRequest => ({
  label: `#${Number(fields.number)}`,
  title: textIn(fields.title),
  branch: textIn(fields.headRefName),
  isFork: fields.isCrossRepository === true,
  headCommit: textIn(fields.headRefOid) || undefined,
  url: textIn(fields.url),
  ...filesIn(objectsIn(fields.files)),
});

function filesIn(files: Fields[]): Files {
  const pathsOf = (some: Fields[]) => some.flatMap(({ path }) => textIn(path) || []);
  const added = files.filter(({ changeType }) => /^(added|renamed|copied|)$/i.test(textIn(changeType)));
  return { paths: pathsOf(files), addedPaths: pathsOf(added) };
}

function hasMoreFiles({ files, changedFiles }: Fields): boolean {
  const { length } = objectsIn(files);
  return changedFiles ? Number(changedFiles) > length : length >= FILES_IN_LIST;
}

async function readFiles(inquiry: Inquiry, fields: Fields) {
  // Unlike `gh pr list`, `gh api` ignores the remote's host, and would ask github.com about an enterprise repository.
  const host = hostOf(inquiry.env, textIn(fields.url));
  if (!host) return { ...filesIn([]), gap: "its address is missing from the list" };
  const endpoint = `repos/{owner}/{repo}/pulls/${Number(fields.number)}/files?per_page=100`;
  const shape = "map({path: .filename, changeType: .status})";
  const answer = await askForList(
    inquiry,
    "gh",
    ["api", `--hostname=${host}`, "--paginate", "--jq", shape, endpoint],
    "path",
  );
  if ("failure" in answer) return { ...filesIn(answer.failure.arrived), gap: answer.failure.reason };
  const isCut = Number(fields.changedFiles) > answer.value.length;
  return { ...filesIn(answer.value), ...(isCut && { gap: `GitHub lists only ${answer.value.length}` }) };
}

/** The host that gave the list, by gh's own order of precedence. */
const hostOf = (env: NodeJS.ProcessEnv, url: string): string | undefined =>
  /^(?:https?:\/\/)?([^/:]+)\/[^/]+\/[^/]+$/.exec(env.GH_REPO ?? "")?.[1] ||
  env.GH_HOST ||
  /^https?:\/\/([^/]+)/.exec(url)?.[1];
