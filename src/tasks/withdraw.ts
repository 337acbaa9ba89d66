import { currentAgent } from "../board/agent.ts";
import type { Caller } from "../board/board.ts";
import { readPeers } from "../board/entries.ts";
import { exchange, exchangeFindings } from "../board/exchange.ts";
import { removeEntries, slotOf, writingBoard } from "../board/post.ts";
import { info, ok, type Report, report } from "../core/report.ts";
import { listed, quoted } from "../core/text.ts";
import type { Clone } from "../holders/clone.ts";

export async function withdraw(clone: Clone, { name, agent = currentAgent(), offline }: Caller): Promise<Report> {
  const here = readPeers(clone).peers.flatMap(({ entry, file }) =>
    file && entry.checkout === clone.repo.root ? [entry] : [],
  );
  const named = here.filter((entry) => entry.name === (name?.trim() ?? null));
  // A name outlives the process that announced under it, so it is enough where only one entry has it.
  const own = name !== undefined && named.length === 1 ? named : named.filter((entry) => entry.agent === agent);
  // A task that goes on stays announced, unless its entry is all that there is to take back.
  const targets = own.some(({ task }) => !task) ? own.filter(({ task }) => !task) : own;
  const ids = targets.map(slotOf);
  const refusal = writingBoard(
    () => removeEntries(clone, (entry) => ids.includes(slotOf(entry))),
    "withdrawn",
    "majordomus_withdraw",
  );
  const exchanged = await exchange(clone, { offline });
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
  return report([...exchangeFindings(exchanged), ...(refusal ? [refusal] : outcome)], {
    withdrawn: refusal ? 0 : targets.length,
  });
}
