import { expect, test } from "vitest";
import { load } from "../paths/support.ts";
import { BUCKET, LIMITER, likely, says, shop, THROTTLE, TOTAL, totalWith } from "./support.ts";

const DAY = 86_400_000;
const has = (text) => expect.stringContaining(text);

test.each([
  [
    "one class in two folders",
    ["Add a limiter", { "lib/limiter.ts": LIMITER }],
    ["Protect the backend", { "src/throttle/bucket.ts": BUCKET }],
    "both add `TokenBucket`",
  ],
  [
    "one function, mended on different lines",
    ["Count quantities in the cart total", totalWith("item.price", "item.price * item.quantity")],
    ["The total ignores quantity", totalWith("return sum", "return sum * cart.quantity")],
    "both change `totalOf` in src/total.js",
  ],
  [
    "one line, replaced in two ways",
    ["Fix a crash", totalWith("address.street.trim()", "address.street?.trim()")],
    ["Guard against parcels without one", totalWith("address.street.trim()", '(address.street ?? "").trim()')],
    "both change `labelOf` in src/total.js",
  ],
  [
    "the very same small fix",
    ["Fix a typo", { "README.md": "# Shop\n\n## Install\n\nRun the setup.\n\n## Licence\n\nMIT\n" }],
    ["Update README.md", { "README.md": "# Shop\n\n## Install\n\nRun the setup.\n\n## Licence\n\nMIT\n" }],
    "both change `Install` in README.md",
  ],
  [
    "one long block, deleted twice",
    ["Drop the old table", { "src/rates.js": "export const vat = 21;\n" }],
    ["Nobody reads these", { "src/rates.js": "export const vat = 21;\n" }],
    "both change the same lines of src/rates.js",
  ],
  [
    "one issue, in a subject and in a body",
    ["Retry the upload (#1200)", { "src/upload.py": "def again(): pass\n" }],
    ["Widen the window\n\nCloses https://example.invalid/acme/shop/issues/1200", { "config/net.toml": "wait = 9\n" }],
    "both name #1200",
  ],
  [
    "one key of a tracker",
    ["SHOP-77 retry the upload", { "src/upload.py": "def again(): pass\n" }],
    ["[SHOP-77] Widen the window", { "config/net.toml": "wait = 9\n" }],
    "both name SHOP-77",
  ],
  [
    "one title, and no name in common",
    ["Rate limit the API", { "api/rate_limit.py": "def allow(client):\n    return hits[client] < LIMIT\n" }],
    ["Add API rate limiting", { "server/guard.go": "func Admit(ip string) bool {\n\treturn seen[ip] < limit\n}\n" }],
    'both speak of "rate", "limit", "api"',
  ],
  [
    "one flag and one setting",
    ["Preview first", { "bin/cli.py": 'parser.add_argument("--dry-run")\nskip_writes = options.dry_run\n' }],
    ["Do no harm", { "tools/run.rb": 'on("--dry-run") { |dry_run| }\nskip_writes = true\n' }],
    "both add `--dry-run`, `skip_writes`",
  ],
  [
    "one function, with other line ends and a byte-order mark",
    [
      "Count quantities",
      totalWith("item.price", "item.price * item.quantity", `\ufeff${TOTAL.replaceAll("\n", "\r\n")}`),
    ],
    ["Multiply", totalWith("item.price", "item.quantity * item.price")],
    "both change `totalOf` in src/total.js",
  ],
])("%s is likely the same work", async (_, ours, theirs, evidence) => {
  const repo = await shop(says("theirs", ...theirs), says("mine", ...ours));
  expect(await likely(repo)).toEqual({ theirs: has(evidence) });
});

test("work that is not committed is compared, on both sides, and the printed command shows it", async () => {
  const repo = await shop();
  (await repo.worktree("throttle")).write({ "src/throttle/bucket.ts": BUCKET });
  repo.write({ "lib/limiter.ts": LIMITER });
  const { data, findings } = await repo.json("similar --offline");
  expect(data.similar[0]).toEqual({
    holder: "throttle",
    holder_kind: "checkout",
    revision: "throttle",
    score: expect.toSatisfy((score) => score >= 0.5 && score < 1),
    likely: true,
    evidence: expect.arrayContaining(["both add `TokenBucket`, `tryConsume`"]),
  });
  expect(findings[0]).toMatchObject({ level: "WARN", category: "similar" });
  expect((await repo.sh(/\((.*)\)/.exec(findings[0].remedy)[1])).stdout).toBe(BUCKET);
  expect(await likely(repo, ["--head", "mine"])).toEqual({});
});

test("the printed command shows a branch, an edit on disk, and a change of the base", async () => {
  const mend = (factor) => totalWith("item.price", `item.price * ${factor}`);
  const repo = await shop(
    says("mine", "Count quantities", mend("item.quantity")),
    says("it's-$(odd)", "Count the quantity", mend("item.quantity * 1")),
    says("main", "Count each quantity", mend("Number(item.quantity)")),
  );
  (await repo.worktree("spaced", { from: "main~", path: "../with space" })).write(mend("(item.quantity)+0"));
  const { data, findings } = await repo.json("similar --offline");
  expect(data.similar.map(({ holder_kind }) => holder_kind).sort()).toEqual(["base", "branch", "checkout"]);
  for (const { remedy } of findings.filter(({ level }) => level === "WARN")) {
    expect((await repo.sh(/^read it \((.*)\), then/.exec(remedy)[1])).stdout).toMatch(/^\+.*item\.quantity/m);
  }
});

test("an issue in a branch's name counts before any commit, and a longer number is another issue", async () => {
  const repo = await shop(
    says("a", "Fix #1200", { "a.txt": "apples\n" }),
    says("b", "Fix #120", { "b.txt": "pears\n" }),
    says("c", "Fix #12000", { "c.txt": "plums\n" }),
  );
  await repo.git("switch -qc issue-1200-login");
  expect(await likely(repo)).toEqual({ a: has("both name #1200") });
});

test.each([
  ["English", "Rate limit the API with a token bucket", "add rate limiting to the api"],
  ["Korean", "검색 결과에 페이지 나누기를 추가", "검색결과 페이지 나누기 구현"],
  ["Czech", "Přidat stránkování výsledků vyhledávání", "strankovani pro výsledky vyhledávání"],
  ["Japanese", "検索結果にページ分割を追加する", "検索結果のページ分割を実装"],
  ["Russian", "Добавить кэширование результатов поиска", "кэширование результаты поиск"],
])("an intent in %s finds its work", async (_, subject, intent) => {
  const repo = await shop(
    says("theirs", subject, { "src/x.c": "int x;\n" }),
    says("korean", "로그인 오류 메시지를 수정", { y: "" }),
  );
  expect(Object.keys(await likely(repo, [intent]))).toEqual(["theirs"]);
});

test("an intent finds one title among a long branch's, and a name that only its code has", async () => {
  const chores = ["cookies", "headers", "logging", "metrics", "proxies", "sockets", "timeouts", "uploads"];
  const repo = await shop(
    THROTTLE,
    ...chores.map((word) => says("throttle", `Tidy the ${word}`, { [`src/${word}.ts`]: word })),
  );
  expect(await likely(repo, ["rate", "limit", "the", "API"])).toEqual({ throttle: has('"rate", "limit"') });
  const { data } = await repo.json(["similar", "--offline", "write a TokenBucket"]);
  expect(data.similar[0]).toMatchObject({
    holder: "throttle",
    evidence: expect.arrayContaining(["both name `TokenBucket`"]),
  });
});

test("what the base has gained counts until the head has it", async () => {
  const repo = await shop(says("mine", "Add a limiter", { "lib/limiter.ts": LIMITER }), { ...THROTTLE, on: "main" });
  const { data } = await repo.json("similar --offline");
  expect(data.similar[0]).toMatchObject({ holder: "main", holder_kind: "base", likely: true });
  expect(await repo.git(["log", "-1", "--format=%s", data.similar[0].revision])).toBe(THROTTLE.message);
  await repo.git("rebase -q main");
  expect(await likely(repo)).toEqual({});
});

test("seven agents on one job all hear of each other, and five are listed, best first", async () => {
  const twin = (name) => says(name, "Rate limit the API", { [`${name}/bucket.ts`]: `${BUCKET}// ${name}\n` });
  const repo = await shop(...["ash", "birch", "cedar", "mine"].map(twin));
  expect(Object.keys(await likely(repo)).sort()).toEqual(["ash", "birch", "cedar"]);
  await load(repo, ["elm", "fir", "oak"].map(twin));
  expect(Object.keys(await likely(repo, ["API rate limiting"]))).toHaveLength(5);
  const listed = (await repo.json("similar --offline")).data.similar;
  expect(listed).toEqual(listed.toSorted((one, other) => other.score - one.score));
  expect(listed.map((each) => each.likely)).toEqual([true, true, true, true, true]);
});

test("a match is called by the commit that matches, and one of empty commits is shown by its log", async () => {
  const repo = await shop(
    says("throttle", "Tidy the notes", { notes: "tidy\n" }),
    THROTTLE,
    says("plan", "Cap uploads per user", {}),
  );
  repo.write({ "lib/limiter.ts": LIMITER });
  expect((await repo.run("similar --offline")).stdout).toContain(`"${THROTTLE.message}" is likely`);
  const [{ remedy }] = (await repo.json(["similar", "cap the uploads per user"])).findings;
  expect((await repo.sh(/\((.*)\)/.exec(remedy)[1])).stdout).toContain("Cap uploads");
});

test("a commit that only reorders lines, or edits the end of a long one, keeps its issue", async () => {
  const long = "words ".repeat(100);
  const repo = await shop(
    says("main", "Begin", { "lock.js": "lock(cart);\ncheck(cart);\n", "essay.md": `${long}end\n` }),
    says("order", "Check first (#1200)", { "lock.js": "check(cart);\nlock(cart);\n" }),
    says("essay", "Explain (#1200)", { "essay.md": `${long}finish\n` }),
    says("mine", "Mend the deadlock (#1200)", { "other.js": "retry();\n" }),
  );
  expect(Object.keys(await likely(repo)).sort()).toEqual(["essay", "order"]);
});

test("another's squash under the same stock subject does not end a branch", async () => {
  const time = Date.now() - DAY;
  const moved = totalWith("length === 0", "length < 1");
  const repo = await shop(
    says("theirs", "Update total.js", totalWith("item.price", "item.price * item.quantity"), { time }),
    says("main", "Update total.js (#12)", moved),
    says("mine", "Multiply", totalWith("item.price", "item.quantity * item.price", moved["src/total.js"])),
  );
  expect(Object.keys(await likely(repo))).toEqual(["theirs"]);
});

test("the twin is found among hundreds by its subject, and among the newest by its code alone", async () => {
  const old = Date.now() - 9 * DAY;
  const crowd = Array.from({ length: 150 }, (_, index) =>
    says(`b${index}`, `Tune engine${index}`, { [`e/${index}.c`]: `int e${index};\n` }, { time: old + index * 1000 }),
  );
  const repo = await shop(
    { ...THROTTLE, time: old - DAY },
    ...crowd,
    says("quiet", "wip", { "x/y.ts": BUCKET }),
    says("mine", "Limit the API's rate", { "lib/limiter.ts": LIMITER }),
  );
  expect(Object.keys(await likely(repo)).sort()).toEqual(["quiet", "throttle"]);
});

test("--all pairs checkouts and recent branches, measuring age from the base and not from the clock", async () => {
  const time = Date.now() - 400 * DAY;
  const repo = await shop(
    says("main", "Begin", { a: "a" }, { time }),
    { ...THROTTLE, time: time - 20 * DAY },
    says("abandoned", THROTTLE.message, { "old/bucket.ts": BUCKET }, { time: time - 40 * DAY }),
  );
  repo.write({ "lib/limiter.ts": LIMITER });
  const { data, warning } = await repo.json("similar --all --offline");
  expect(data.pairs.map(({ holder, other }) => [holder, other].sort())).toEqual([["mine", "throttle"]]);
  expect(warning).toEqual([expect.stringMatching(/^(mine and throttle|throttle and mine)$/)]);
});

test("a branch, its remote copy and its checkout are one holder, which --exclude and the policy can leave out", async () => {
  const repo = await shop(THROTTLE, says("mine", "Add a limiter", { "lib/limiter.ts": LIMITER }));
  await repo.publish();
  await repo.git("worktree add -q ../throttle throttle");
  expect(Object.keys(await likely(repo))).toEqual(["throttle"]);
  expect(await likely(repo, ["--exclude", "origin/throttle"])).toEqual({});
  repo.write({ ".ai/repo/policy.yaml": 'collisions: { ignore_branches: ["thr*"] }\n' });
  expect(await likely(repo)).toEqual({});
});

test("a line that the file already had elsewhere does not pass for work that has landed", async () => {
  const guarded = "export function isEmpty(cart) {\n  let sum = 0;";
  const repo = await shop(
    says("mine", "Start isEmpty from zero", totalWith("export function isEmpty(cart) {", guarded)),
    says("main", "Weigh", { "src/total.js": `${TOTAL}const grams = 1;\n` }),
    says(
      "theirs",
      "Make isEmpty start from zero",
      totalWith("export function isEmpty(cart) {", `${guarded} // yes`, `${TOTAL}const grams = 1;\n`),
    ),
  );
  expect(Object.keys(await likely(repo))).toEqual(["theirs"]);
});

test("the folders that both work in are not what they speak of", async () => {
  const repo = await shop(
    says("theirs", "Protect the backend", { "apps/gateway/bucket.ts": BUCKET }),
    says("mine", "Add a limiter", { "apps/gateway/limiter.ts": LIMITER }),
  );
  const { stdout } = await repo.run("similar");
  expect(stdout).toContain("both add `TokenBucket`");
  expect(stdout).not.toMatch(/"(apps|gateway)"/);
});
