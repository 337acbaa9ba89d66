import { chmodSync } from "node:fs";
import sample from "../formats/v1.json" with { type: "json" };

const DRIVER = `if grep -q majordomus:begin %A && for f in %A %B; do sed '/majordomus:begin/,/majordomus:end/d' "$f"; done | grep -q '[^[:space:]]'; then git merge-file %A %O %B; else git merge-file --ours %A %O %B || true; fi`;

/** Wires a clone as 0.1.0 did: its git hooks with their receipts, Claude Code's settings and the merge driver. */
export async function asReleased(repo) {
  const files = Object.entries(sample.local).filter(([path]) => /^\.git\/(hooks|majordomus\/wired)\//.test(path));
  repo.write({ ...Object.fromEntries(files), ".claude/settings.json": sample.committed[".claude/settings.json"] });
  for (const [path] of files) chmodSync(repo.path(path), 0o755);
  await repo.git(["config", "merge.derived.driver", DRIVER]);
  await repo.git(["config", "merge.derived.name", "majordomus: keep our side of a generated file"]);
}
