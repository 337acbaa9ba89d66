import { readPeers } from "../board/entries.ts";
import { removeEntries, slotOf, writingBoard } from "../board/post.ts";
import { exchange } from "../board/sync.ts";
import { currentAgent } from "../clients/clients.ts";
import { info, ok, type Report, report } from "../core/report.ts";
import { listed, quoted } from "../core/text.ts";
import type { Project } from "../project/project.ts";
import type { Speaker } from "./speaker.ts";

export async function withdraw(project: Project, { name, agent = currentAgent(), offline }: Speaker): Promise<Report> {
  const here = readPeers(project).peers.flatMap(({ entry, file }) =>
    file && entry.checkout === project.repo.root ? [entry] : [],
  );
  const named = here.filter((entry) => entry.name === (name?.trim() ?? null));
  // A name outlives the process that announced under it, so it is enough where only one entry has it.
  const own = name !== undefined && named.length === 1 ? named : named.filter((entry) => entry.agent === agent);
  // A task that goes on stays announced, unless its entry is all that there is to take back.
  const targets = own.some(({ task }) => !task) ? own.filter(({ task }) => !task) : own;
  const ids = targets.map(slotOf);
  const refusal = writingBoard(
    () => removeEntries(project, (entry) => ids.includes(slotOf(entry))),
    "withdrawn",
    "majordomus_withdraw",
  );
  const exchanged = await exchange(project, { offline });
  const names = here.flatMap((entry) => (entry.name ? [quoted(entry.name)] : []));
  const outcome =
    targets.length > 0
      ? targets.map(({ intent }) => ok("board", quoted(intent, 60), "withdrawn"))
      : [
          info(
            "board",
            "no entry",
            "this agent has announced nothing here",
            names.length > 0 ? `add --name, one of ${listed(names)}` : undefined,
          ),
        ];
  return report([...exchanged.findings, ...(refusal ? [refusal] : outcome)], {
    withdrawn: refusal ? 0 : targets.length,
  });
}
