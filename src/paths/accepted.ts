// What has been accepted in this clone, and taking it back.

import { idOfAcceptance, readAcceptances, readContests } from "../board/acceptances.ts";
import { byText } from "../core/collections.ts";
import { table } from "../core/columns.ts";
import { shownPath } from "../core/paths.ts";
import { misuse } from "../core/problem.ts";
import { info, ok, type Report, report } from "../core/report.ts";
import { excerpt, quoted } from "../core/text.ts";
import { ago } from "../core/time.ts";
import type { Repository } from "../git/repository.ts";
import { removeFile } from "../system/write.ts";

/** Oldest first, under the names that the branches had then. */
function readAccepted(repo: Repository) {
  const [acceptances, contests] = [readAcceptances(repo), readContests(repo)];
  const all = [
    ...acceptances.stored.map(({ file, record: { holder, owner, path, why, accepted_at } }) => ({
      file,
      what: path === null ? `all that ${holder} holds` : `${shownPath(path)} in ${owner}, against ${holder}`,
      data: { kind: path === null ? "holder" : "path", holder, owner, path, among: null, why, accepted_at },
    })),
    ...contests.stored.map(({ file, record: { among, why, accepted_at } }) => ({
      file,
      what: `attempts among ${among.join(", ")}`,
      data: { kind: "among", holder: null, owner: null, path: null, among, why, accepted_at },
    })),
  ];
  return {
    all: all
      .map(({ data, ...rest }) => ({ ...rest, data: { id: idOfAcceptance(rest.file), ...data } }))
      .sort((one, other) => byText(one.data.accepted_at, other.data.accepted_at)),
    damage: [...acceptances.damage, ...contests.damage],
  };
}

export function listAccepted(repo: Repository): Report {
  const { all, damage } = readAccepted(repo);
  const data = { acceptances: all.map((each) => each.data) };
  if (all.length === 0) return report([...damage, info("accept", "none", "nothing is accepted in this clone")], data);
  const rows = all.map(({ what, data }) => [data.id, ago(data.accepted_at), excerpt(what, 160), quoted(data.why)]);
  return { ...report(damage, data), body: table([["ID", "WHEN", "ACCEPTED", "WHY"], ...rows]) };
}

export function undoAccepted(repo: Repository, typed: string): Report {
  const id = typed.trim().toLowerCase();
  const found = readAccepted(repo).all.filter(({ data }) => data.id === id);
  if (found.length === 0)
    throw misuse(excerpt(typed) || "--undo", "is no acceptance of this clone", "majordomus accept --list");
  for (const { file } of found) removeFile(file);
  return report(
    found.map(({ what }) => ok("accept", id, `taken back: ${excerpt(what, 160)}`)),
    { undone: found.map(({ data }) => data) },
  );
}
