import type { Fit } from "./pipeline.ts";

export const FORGES = ["github", "gitlab"] as const;
export type Forge = (typeof FORGES)[number];

/** The project's own dependency, at the commit that its lock file pins. */
const DEPENDENCY = [
  'const read = (file) => { try { return require("./" + file) } catch { return {} } };',
  'const { dependencies, devDependencies } = read("package.json");',
  'const pinned = read("package-lock.json").packages?.["node_modules/majordomus"]?.resolved;',
  'console.log(pinned?.startsWith("git") ? pinned : { ...dependencies, ...devDependencies }.majordomus ?? "")',
];

/** A name or a version would come from the npm registry, where the name is not this product's. */
const install = (folder: string) => [
  'source="$MAJORDOMUS_SOURCE"',
  `test -n "$source" || source=$(node -e '`,
  ...DEPENDENCY.map((line) => `  ${line}`),
  "')",
  'case "$source" in npm:* | workspace:* | link:*) source= ;; esac',
  'case "$source" in',
  "  git[+:@]* | github:* | gitlab:* | bitbucket:* | https://* | file:*) ;;",
  '  *.tgz) source="file:$source" ;;',
  '  [!@]*/*) source="github:$source" ;;',
  "  *)",
  '    echo "majordomus has no source. Add it as a dev dependency from its git URL, or run majordomus wire" \\',
  '      "with --ci and --from URL. A CI variable MAJORDOMUS_SOURCE does not reach the job of a fork." >&2',
  "    exit 12 ;;",
  "esac",
  `npm install --prefix "${folder}" --no-save --no-audit --no-fund "$source"`,
];

const indented = (lines: string[], width: number) => lines.map((line) => " ".repeat(width) + line).join("\n");

const JUST = "# With a justfile in the repository, install just here: the generated gate reads the recipes with it.";

const github = (source: string | undefined) => `name: majordomus

on:
  pull_request:
    # A label can accept a collision, so a change of labels runs the gates again.
    types: [opened, synchronize, reopened, labeled, unlabeled]
  merge_group:

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          # Every branch, with its history.
          fetch-depth: 0
      - uses: actions/setup-node@v6
        with:
          node-version: 22
          package-manager-cache: false
      ${JUST}
      - name: Install majordomus
        env:
          MAJORDOMUS_SOURCE: ${source ? JSON.stringify(source) : `\${{ vars.MAJORDOMUS_SOURCE }}`}
        run: |
${indented(install("$RUNNER_TEMP/majordomus"), 10)}
          echo "$RUNNER_TEMP/majordomus/node_modules/.bin" >> "$GITHUB_PATH"
      - run: majordomus gate
`;

const WORKFLOW = `workflow:
  rules:
    # One pipeline for a merge request, with every job in it: those that you add too.
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS
      when: never
    - when: always

`;

const FOR_MERGE_REQUESTS = `  rules:
    # Merge trains too. After changing a label, start a new pipeline: a retried job keeps the old labels.
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
`;

const IN_ANY_PIPELINE =
  "  # No rules: with them, it could be the only job of a second pipeline, which hides the first.\n";

/** A fork's pipeline runs in the fork, whose branches are not those to compare with. */
const FETCH_TARGET = [
  "git remote remove upstream 2>/dev/null || true",
  `remote=origin target=\${CI_OPEN_MERGE_REQUESTS%%!*}`,
  `if [ "\${CI_MERGE_REQUEST_PROJECT_ID:-$CI_PROJECT_ID}" != "$CI_PROJECT_ID" ]; then`,
  '  remote=upstream; git remote add upstream "$CI_MERGE_REQUEST_PROJECT_URL.git"',
  `elif [ -z "$CI_MERGE_REQUEST_PROJECT_ID" ] && [ "\${target:-$CI_PROJECT_PATH}" != "$CI_PROJECT_PATH" ]; then`,
  '  remote=upstream; git remote add upstream "$CI_SERVER_URL/$target.git"',
  "fi",
  `login='credential.helper=!echo username=gitlab-ci-token; echo "password=$CI_JOB_TOKEN" #'`,
  'git -c "$login" fetch --prune $remote "+refs/heads/*:refs/remotes/$remote/*"',
  'test $remote = origin || git -c "$login" remote set-head upstream --auto',
];

const gitlab = (source: string | undefined, { runsIn, stage }: Fit) => `${runsIn === "own" ? WORKFLOW : ""}majordomus:
  image: node:22${stage ? `\n  stage: ${JSON.stringify(stage)}` : ""}
  needs: []
  inherit:
    default: [tags]
${runsIn === "own" || runsIn === "merge requests" ? FOR_MERGE_REQUESTS : IN_ANY_PIPELINE}  variables:
    GIT_DEPTH: "0"${source ? `\n    MAJORDOMUS_SOURCE: ${JSON.stringify(source)}` : ""}
  script:
    - test -z "$CI_COMMIT_TAG" || exit 0
    # Every branch of the project that is merged into, which for a fork is another.
    - |
${indented(FETCH_TARGET, 6)}
    ${JUST}
    - |
      tools=$(mktemp -d)
${indented(install("$tools"), 6)}
      export PATH="$tools/node_modules/.bin:$PATH"
    - majordomus gate
`;

export const JOBS: Record<Forge, (source: string | undefined, fit: Fit) => string> = { github, gitlab };
