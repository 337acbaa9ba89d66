// `unwire --all`: removes the tool from one checkout and its clone. What a person wrote is listed, and stays.

import { join } from "node:path";
import { unique } from "../../core/collections.ts";
import { Exit, type Finding, info, ok, type Report, report, warn } from "../../core/report.ts";
import { listed, shellWord } from "../../core/text.ts";
import { requireLayerOnDisk } from "../../generate/generate.ts";
import { listCheckouts } from "../../git/checkouts.ts";
import type { Repository } from "../../git/repository.ts";
import { LAYER } from "../../layer/layout.ts";
import { exists } from "../../system/read.ts";
import { stillIgnored } from "../../wiring/agents/edits.ts";
import { removeReceipts } from "../../wiring/apply.ts";
import { shownFile } from "../../wiring/edit.ts";
import { unwire } from "../../wiring/unwire.ts";
import { generatedFiles, ignoreLine, layerFiles } from "./files.ts";
import { KEPT, ONCE_GONE, type Removal } from "./removal.ts";
import { hasOwnStore, localStores, remoteRefs } from "./stores.ts";

const COMMAND = "unwire --all";

export async function removeTool(
  repo: Repository,
  { dryRun, offline }: { dryRun: boolean; offline: boolean },
): Promise<Report> {
  if (repo.hasCheckout) await requireLayerOnDisk(repo);
  // First, since reading the rest fills the cache.
  const stores = await localStores(repo);
  const files = repo.hasCheckout ? [await generatedFiles(repo), layerFiles(repo), await ignoreLine(repo)] : [];
  const remote = await remoteRefs(repo, offline);
  const ignored = stillIgnored(repo).map(({ path, list }) =>
    info(KEPT, shownFile(repo, list), `still keeps your own settings in ${path} out of git`, ONCE_GONE),
  );
  // The hooks go before the files: they would fail on a half-removed layer, and fill the board again.
  const wiring = await unwire(repo, { dryRun, command: COMMAND });
  const wired = wiring.data.still_wired.map(({ path }) => path);
  if (!dryRun && wired.length === 0 && wiring.exit === Exit.ok) removeReceipts(repo);
  if (!dryRun) for (const part of [...files, stores]) await part.apply();

  const told = (subject: string, removed: Removal["removed"]): Finding[] => {
    const names = unique(removed.map(({ name, what }) => what ?? name));
    if (dryRun) return names.map((name) => info("removal", name, "would be removed"));
    return names.length > 0 ? [ok("removal", subject, `removed ${listed(names, 8)}`)] : [];
  };
  const ofFiles = files.flatMap(({ removed }) => removed);
  const kept = [...[...files, stores].flatMap((part) => part.kept), ...ignored];
  const findings = [
    ...wiring.findings.filter(({ category }) => category !== "checkout"),
    ...told("files to commit", ofFiles),
    ...told("this clone", stores.removed),
    ...kept,
    ...remote.kept,
    ...wiring.findings.filter(({ category }) => category === "checkout"),
    ...(await unwiredButNotRemoved(repo, wired)),
  ];
  const data = {
    ...wiring.data,
    removed: [...ofFiles, ...stores.removed].map(({ name }) => name),
    kept: kept.map(({ subject }) => subject),
    remote_refs: remote.refs,
  };
  return report(findings, data, Exit.refused);
}

async function unwiredButNotRemoved(repo: Repository, wired: readonly string[]): Promise<Finding[]> {
  return (await listCheckouts(repo))
    .filter(({ root }) => root !== repo.root && !wired.includes(root))
    .filter(({ root, gitDir }) => gitDir && (exists(join(root, LAYER.manifest)) || hasOwnStore(gitDir)))
    .map(({ root }) =>
      warn("checkout", root, "still has generated files or state", `majordomus --repo ${shellWord(root)} ${COMMAND}`),
    );
}
