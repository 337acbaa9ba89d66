import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { historyOf } from "./history.js";

export const BIN = fileURLToPath(new URL("../../dist/bin.cjs", import.meta.url));

// Extra certificates add about 100 ms to every start of Node, which would flatter every ratio.
const { NODE_EXTRA_CA_CERTS: _, ...inherited } = process.env;
const identity = { NAME: "bench", EMAIL: "bench@example.invalid" };
export const ENV = {
  ...inherited,
  ...Object.fromEntries(
    ["AUTHOR", "COMMITTER"].flatMap((role) =>
      Object.entries(identity).map(([key, value]) => [`GIT_${role}_${key}`, value]),
    ),
  ),
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: "1",
};

/** A scratch checkout that the benchmark may change. */
export class Workspace {
  constructor(root) {
    this.root = root;
  }

  git = (args, input) =>
    execFileSync("git", ["-c", "gc.auto=0", "-c", `core.hooksPath=${devNull}`, ...args], {
      cwd: this.root,
      env: ENV,
      input,
      encoding: "utf8",
      stdio: "pipe",
      maxBuffer: 2 ** 30,
    }).trim();

  majordomus = (...args) => execFileSync(process.execPath, [BIN, ...args], { cwd: this.root, env: ENV, stdio: "pipe" });

  write(files) {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.root, path)), { recursive: true });
      writeFileSync(join(this.root, path), text);
    }
  }

  commit(files = {}) {
    this.write(files);
    this.git(["add", "-A"]);
    this.git(["commit", "-q", "--allow-empty", "-m", "bench"]);
  }

  /** Makes this checkout's commit the base. */
  land = () => this.git(["update-ref", "refs/remotes/origin/main", "HEAD"]);

  /** Gives `ref` one more commit, as a fetch would. */
  advance(ref) {
    const data = (text) => `data ${text.length}\n${text}\n`;
    const committer = `committer ${identity.NAME} <${identity.EMAIL}> ${Math.floor(Date.now() / 1000)} +0000\n`;
    const file = `M 644 inline bench/${ref}.txt\n${data(randomUUID())}`;
    this.git(["fast-import", "--quiet"], `commit ${ref}\n${committer}${data("moved")}from ${ref}^0\n${file}`);
  }

  worktree(name) {
    const root = join(dirname(this.root), name);
    this.git(["worktree", "add", "-q", "-b", name, root, "origin/main"]);
    return new Workspace(root);
  }
}

function emptyAt(folder) {
  const workspace = new Workspace(join(folder, "repo"));
  mkdirSync(workspace.root, { recursive: true });
  workspace.git(["init", "-q", "-b", "main"]);
  return workspace;
}

function checkedOut(workspace, commit) {
  workspace.git(["reset", "-q", "--hard", commit]);
  workspace.land();
  workspace.git(["pack-refs", "--all"]);
  return workspace;
}

export function generatedIn(folder, size) {
  const workspace = emptyAt(folder);
  workspace.git(["fast-import", "--quiet"], historyOf(size));
  workspace.git(["repack", "-adfq"]);
  return checkedOut(workspace, "main");
}

/** Every branch of `source`, with its HEAD as the base. It borrows the objects, and never writes to `source`. */
export function copiedIn(folder, source) {
  const [workspace, original] = [emptyAt(folder), new Workspace(resolve(source))];
  workspace.write({
    ".git/objects/info/alternates": `${original.git(["rev-parse", "--path-format=absolute", "--git-path", "objects"])}\n`,
  });
  const refs = original
    .git(["for-each-ref", "--format=%(refname) %(objectname)", "refs/heads", "refs/remotes"])
    .split("\n");
  const branches = new Map(refs.map((line) => line.replace(/^refs\/(heads|remotes\/[^/]+)\//, "").split(" ")));
  branches.delete("HEAD");
  workspace.git(
    ["update-ref", "--stdin"],
    [...branches].map(([name, id]) => `update refs/remotes/origin/${name} ${id}\n`).join(""),
  );
  return checkedOut(workspace, original.git(["rev-parse", "HEAD"]));
}
