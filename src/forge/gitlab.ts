import { uniqueBy } from "../core/collections.ts";
import { type Answer, askForList, type Failure, type Fields, type Inquiry, textIn } from "./client.ts";
import { type PullRequest, type Reading, withFiles } from "./listing.ts";

const REQUESTS_PER_PAGE = 100;

/** Each file comes with its whole patch, so these pages are kept small. */
const FILES_PER_PAGE = 30;

export async function readGitLab(inquiry: Inquiry): Promise<Answer<Reading>> {
  const { items, failure } = await everyPage(REQUESTS_PER_PAGE, (page) => {
    const args = ["mr", "list", "--output", "json", "--per-page", `${REQUESTS_PER_PAGE}`, "--page", `${page}`];
    return askForList(inquiry, "glab", args, "iid");
  });
  if (failure && items.length === 0) return { failure };
  return withFiles(
    // One that is opened between two pages pushes another onto both.
    uniqueBy(items, ({ iid }) => iid).map((fields) => ({
      pullRequest: pullRequestOf(fields),
      readFiles: () => readFiles(inquiry, fields),
    })),
    failure ? [`only the newest ${items.length} were read: ${failure.reason}`] : [],
  );
}

const projectOf = (fields: Fields): number => Number(fields.target_project_id || fields.project_id);

const pullRequestOf = (fields: Fields): PullRequest => ({
  label: `!${Number(fields.iid)}`,
  title: textIn(fields.title),
  branch: textIn(fields.source_branch),
  isFork: Boolean(projectOf(fields)) && fields.source_project_id !== projectOf(fields),
  headCommit: textIn(fields.sha) || undefined,
  url: textIn(fields.web_url),
  paths: [],
  addedPaths: [],
});

async function readFiles(inquiry: Inquiry, fields: Fields) {
  const endpoint = `projects/${projectOf(fields) || ":id"}/merge_requests/${Number(fields.iid)}/diffs`;
  const { items, failure } = await everyPage(FILES_PER_PAGE, (page) =>
    askForList(inquiry, "glab", ["api", `${endpoint}?per_page=${FILES_PER_PAGE}&page=${page}`], "new_path"),
  );
  const pathOf = (file: Fields) => textIn(file.new_path);
  const addedPaths = items.filter((file) => file.new_file || file.renamed_file).map(pathOf);
  return { paths: items.map(pathOf), addedPaths, ...(failure && { gap: failure.reason }) };
}

/** Asks for pages until one is short or fails, and keeps what came before. */
async function everyPage(
  size: number,
  ask: (page: number) => Promise<Answer<Fields[]>>,
): Promise<{ items: Fields[]; failure?: Failure }> {
  const items: Fields[] = [];
  for (let page = 1; ; page++) {
    const answer = await ask(page);
    if ("failure" in answer) return { items, failure: answer.failure };
    items.push(...answer.value);
    if (answer.value.length < size) return { items };
  }
}
