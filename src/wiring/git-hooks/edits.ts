import { basename, dirname, isAbsolute, join } from "node:path";
import { unique } from "../../core/collections.ts";
import { type Finding, fail } from "../../core/report.ts";
import { shellWord } from "../../core/text.ts";
import { pathInside, type Repository } from "../../git/repository.ts";
import { entryAt, exists, realPath } from "../../system/read.ts";
import { callStateIn } from "../call-state.ts";
import { CATEGORY, type Content, type FileEdit, isInProject, shownFile, UnfitFile } from "../edit.ts";
import { blockOf, callsLfs, hasForeignLines, isShellScript, SHEBANG, withBlock, withoutBlock } from "./block.ts";
import { addToLefthook, lefthookConfigures, lefthookFiles, removeFromLefthook } from "./lefthook.ts";
import { GIT_GUARDS, type GitGuard, type Hooks, isExecutable, readHook, type Site, siteOf } from "./sites.ts";
import { hookState } from "./state.ts";

export function addGitHooks(repo: Repository, hooks: Hooks): { edits: FileEdit[]; blocked: Finding[] } {
  const edits: FileEdit[] = [];
  const blocked: Finding[] = [];
  const [lefthook] = lefthookFiles(hooks.root);
  for (const guard of GIT_GUARDS) {
    const site = siteOf(hooks, guard.hook);
    const obstacle = obstacleAt(repo, hooks, site, guard);
    const isLive = hookState(hooks, guard).state.kind === "live";
    // In pre-commit's configuration, or git's. A tracked script also serves those who lack the second.
    const isLocal = site.runner === "pre-commit" || pathInside(repo.commonDir, site.script) !== undefined;
    const isListed = isLive && isLocal && !guard.call.test(readHook(site.script) ?? "");
    if (obstacle) {
      if (!isLive) blocked.push(fail(CATEGORY, shownFile(repo, site.script), obstacle.message, obstacle.remedy));
    } else if (site.runner !== "lefthook" && !isListed) {
      edits.push(addBlock(site.script, guard, site.runner === "husky"));
    }
    // A manager that the project has, and that is not installed yet, would switch the guard off once it is.
    if (hooks.hooksPath === undefined && ["pre-commit", "pre-push", "commit-msg"].some(hasHuskyScript(hooks))) {
      edits.push(addBlock(join(hooks.root, ".husky", guard.hook), guard, true));
    }
    if (lefthook && (site.runner === "lefthook" || lefthookConfigures(lefthook, guard.hook))) {
      const apply = (content: Content) => addToLefthook(hooks.root, lefthook, content, guard);
      edits.push({ file: lefthook, what: whatOf(guard), apply });
    }
  }
  return { edits, blocked };
}

const hasHuskyScript = (hooks: Hooks) => (hook: string) => exists(join(hooks.root, ".husky", hook));

const whatOf = ({ hook, args }: GitGuard): string => `${args} on ${hook}`;

/** Why no call can be added at a site, short of moving, enabling or rewriting what is someone else's. */
export function obstacleAt(repo: Repository, hooks: Hooks, site: Site, { hook, args }: GitGuard) {
  const byHand = `make it run \`majordomus ${args}\` and fail on exit 10, 11 or 15`;
  const isRelative = hooks.hooksPath !== undefined && !isAbsolute(hooks.hooksPath) && !hooks.hooksPath.startsWith("~");
  if ((!repo.hasCheckout && isRelative) || (site.runner === "lefthook" && lefthookFiles(hooks.root).length === 0)) {
    const remedy = "run majordomus wire in a checkout that has it";
    return { message: `takes its ${hook} hook from a file that is not here`, remedy };
  }
  if (site.runner === "lefthook") return undefined;
  if (!isInProject(repo, dirname(site.script))) {
    const own = `git config core.hooksPath ${shellWord(join(repo.commonDir, "hooks"))} && majordomus wire`;
    const main = dirname(repo.commonDir);
    const isInMain = basename(repo.commonDir) === ".git" && pathInside(main, realPath(site.script)) !== undefined;
    const remedy = isInMain
      ? `majordomus --repo ${shellWord(main)} wire`
      : `${byHand}; or, to stop using that folder in this repository: ${own}`;
    return { message: "is left alone: the hooks folder lies outside this checkout", remedy };
  }
  if (!isInProject(repo, site.script)) {
    const remedy = `run majordomus wire in the checkout that holds it, or ${byHand}`;
    return { message: `is left alone: it links to ${realPath(site.script)}, outside this checkout`, remedy };
  }
  const script = readHook(site.script);
  if (script === undefined || site.runner === "husky") return undefined;
  if (!isShellScript(script)) return { message: "is left alone: it is not a shell script", remedy: byHand };
  if (isExecutable(site.script)) return undefined;
  const remedy = `chmod +x ${shellWord(shownFile(repo, site.script))}, or remove it; then: majordomus wire`;
  return { message: "is left alone: it is not executable, so git does not run it", remedy };
}

export function addBlock(file: string, guard: GitGuard, isHusky: boolean): FileEdit {
  const isShared = entryAt(file)?.isSymbolicLink() === true;
  return {
    file,
    what: whatOf(guard),
    mode: 0o755,
    apply(script = SHEBANG) {
      const isLive = (text: string) => callStateIn(text, guard.call, isHusky).kind === "live";
      const own = withoutBlock(script, guard.hook);
      // With husky, it is husky's own hook that stands in the way of Git LFS.
      const block = blockOf(guard, { isShared, uploads: !isHusky && !callsLfs(own) });
      if (script.replaceAll("\r\n", "\n").includes(block) && isLive(script)) return script;
      const byHand = GIT_GUARDS.reduce((text, { hook }) => withoutBlock(text, hook), own);
      return isLive(byHand) ? own : withBlock(own, block);
    },
  };
}

/** Looks wherever a block may be by now: a manager that was installed later moves hooks, or points git elsewhere. */
export function removeGitHooks(repo: Repository, hooks: Hooks): FileEdit[] {
  const folders = unique([hooks.folder, join(repo.commonDir, "hooks"), join(hooks.root, ".husky")]);
  return GIT_GUARDS.flatMap((guard): FileEdit[] => {
    const names = ["", ".legacy", ".old"].map((suffix) => guard.hook + suffix);
    const places = [siteOf(hooks, guard.hook).script, ...folders.flatMap((at) => names.map((name) => join(at, name)))];
    const scripts = unique(places).filter((file) => readHook(file)?.includes(">>> majordomus"));
    const withoutIt = (file: string) => (script: Content) => {
      if (hasForeignLines(readHook(file) ?? "", guard)) {
        const remedy = "move them outside its marks, then: majordomus unwire";
        throw new UnfitFile("has lines of yours inside the block of majordomus", remedy);
      }
      const rest = script && withoutBlock(script, guard.hook);
      return rest !== script && rest?.trim() === SHEBANG.trim() ? undefined : rest;
    };
    return [
      ...scripts.map((file) => ({ file, what: whatOf(guard), apply: withoutIt(file) })),
      ...lefthookFiles(hooks.root)
        .filter((file) => isInProject(repo, file))
        .map(
          (file): FileEdit => ({ file, what: whatOf(guard), apply: (text) => removeFromLefthook(file, text, guard) }),
        ),
    ];
  });
}
