// What `init` and `generate` put into a checkout.

import { dirname, join } from "node:path";
import { TOOLS } from "../../clients/clients.ts";
import { info, warn } from "../../core/report.ts";
import { withLineFeeds } from "../../core/text.ts";
import { apply } from "../../generate/apply.ts";
import { type FileState, generatedPart, hasOwnText } from "../../generate/compare.ts";
import { workingFiles } from "../../generate/files.ts";
import { gistOf } from "../../generate/gist.ts";
import { takeInventory } from "../../generate/inventory.ts";
import { styleOf } from "../../generate/style.ts";
import { unsavedAmong } from "../../generate/unsaved.ts";
import { blame } from "../../git/blame.ts";
import { absolutePath, type Repository } from "../../git/repository.ts";
import { filesInCommit } from "../../git/trees.ts";
import { LAYER } from "../../layer/layout.ts";
import { entriesOf, entryAt, exists, readBytes, readText, realPath } from "../../system/read.ts";
import { pruneEmptyFolders, removeFile, replaceFile } from "../../system/write.ts";
import { IGNORE_FILE, IGNORE_LINE, starterFiles } from "../starter-files.ts";
import { KEPT, keptFile, ONCE_GONE, type Removal } from "./removal.ts";

/** A file or a region with text that `generate` never wrote, and that no commit has, stays whole. */
export async function generatedFiles(repo: Repository): Promise<Removal> {
  const { texts, plan } = await takeInventory(repo, workingFiles(repo), TOOLS);
  const parts = [...texts].filter(([path]) => path !== LAYER.manifest);
  const found = parts.flatMap(([path, text]): FileState[] =>
    generatedPart(path, text)
      ? [{ path, state: "orphaned", text: plan.find((file) => file.path === path)?.text ?? "" }]
      : [],
  );
  const unsaved = (await unsavedAmong(repo, texts, found)).map(({ path }) => path);
  const damaged = parts.flatMap(([path, text]) => (generatedPart(path, text) === undefined ? path : []));
  // The manifest last: an interrupted run still needs it to tell generated text from a person's.
  const going = [
    ...found.map(({ path }) => path).filter((path) => !unsaved.includes(path)),
    ...(texts.has(LAYER.manifest) ? [LAYER.manifest] : []),
  ];
  const remedy = "save your text elsewhere, then delete the generated part yourself";
  return {
    removed: going.map((path) => ({
      name: path,
      ...(hasOwnText(path, texts.get(path)) && { what: `the region in ${path}` }),
    })),
    kept: [
      ...unsaved.map((path) => warn(KEPT, path, "is generated, but has text of a person's that no commit has", remedy)),
      ...damaged.map((path) => warn(KEPT, path, "has markers that do not show where its generated part ends", remedy)),
    ],
    apply: () =>
      apply(
        repo.root,
        going.map((path) => ({ path, state: "orphaned", text: "" })),
      ),
  };
}

/** Starter files go while they say what `init` writes. The policy stays, since an edit to it may look the same. */
export function layerFiles(repo: Repository): Removal {
  const at = (path: string) => absolutePath(repo, path);
  const isPlain = (path: string) => realPath(at(path)) === at(path);
  const untouched = [...starterFiles([], [], styleOf(new Map()))].flatMap(([path, text]) =>
    path !== LAYER.policy &&
    isPlain(path) &&
    gistOf(path, withLineFeeds(readText(at(path)) ?? "")) === gistOf(path, text)
      ? path
      : [],
  );
  const stays = (path: string): boolean =>
    entryAt(at(path))?.isDirectory()
      ? entriesOf(at(path)).some(({ name }) => stays(`${path}/${name}`))
      : !untouched.includes(path) && path !== LAYER.manifest;
  const written = entriesOf(at(LAYER.repo))
    .map(({ name }) => `${LAYER.repo}/${name}`)
    .filter(stays);
  const isDependency = /"majordomus"\s*:\s*"[^"\s]*"/.test(readText(at("package.json")) ?? "");
  return {
    removed: untouched.map((name) => ({ name })),
    kept: [
      ...written.map((path) => keptFile(repo, at(path), "may hold what you wrote")),
      ...(exists(at(LAYER.legacy)) ? [keptFile(repo, at(LAYER.legacy), "is the older layout")] : []),
      ...(isDependency ? [info(KEPT, "package.json", "depends on majordomus", "npm uninstall majordomus")] : []),
    ],
    apply() {
      for (const path of untouched) removeFile(at(path));
      for (const path of [...untouched, LAYER.manifest].filter(isPlain))
        pruneEmptyFolders(dirname(at(path)), repo.root);
    },
  };
}

/** The line that `init` added. It stays where a person had it first, and where nothing else keeps local state out of git. */
export async function ignoreLine(repo: Repository): Promise<Removal> {
  const [file, local] = [absolutePath(repo, IGNORE_FILE), absolutePath(repo, LAYER.local)];
  // As bytes, so that the other lines come back exactly.
  const lines = (entryAt(file)?.isFile() ? (readBytes(file)?.toString("latin1") ?? "") : "").split(/(?<=\n)/);
  const index = lines.findIndex((line) => line.replace(/\r?\n$/, "") === IGNORE_LINE);
  const nothing = { removed: [], kept: [], apply() {} };
  if (index === -1 || !(await cameWithLayer(repo, index))) return nothing;
  if (exists(local) && readText(join(local, IGNORE_FILE)) !== "*\n") {
    return { ...nothing, kept: [info(KEPT, IGNORE_FILE, `still has to keep ${LAYER.local} out of git`, ONCE_GONE)] };
  }
  const rest = Buffer.from(lines.toSpliced(index, 1).join(""), "latin1");
  return {
    removed: [{ name: IGNORE_FILE, what: `the line in ${IGNORE_FILE}` }],
    kept: [],
    apply: () => (rest.length > 0 ? replaceFile(file, rest) : removeFile(file)),
  };
}

async function cameWithLayer(repo: Repository, line: number): Promise<boolean> {
  const commit = (await blame(repo, IGNORE_FILE, [line]))?.get(line)?.id;
  return commit ? (await filesInCommit(repo, commit, [LAYER.repo])).length > 0 : exists(absolutePath(repo, LAYER.repo));
}
