import { join } from "node:path";
import type { Finding } from "../core/report.ts";
import { UNCHECKED } from "../guards/write/mode.ts";
import { nameFor } from "../system/digest.ts";
import { createFile, isAllowed } from "../system/write.ts";
import type { HookEvent } from "./event.ts";
import { folderFor, forgetOldFiles } from "./held-notes.ts";

/** Leaves out each gap that this agent has been told of: hearing it at every new file would teach it to skip notes. */
export function withoutRepeats(event: HookEvent, findings: readonly Finding[]): Finding[] {
  return findings.filter(({ category, subject }) => {
    const folder = category === UNCHECKED && folderFor(event, "said");
    let isNews = true;
    if (folder) {
      isAllowed(() => {
        forgetOldFiles(folder);
        isNews = createFile(join(folder, nameFor(event.agent, subject)), "");
      });
    }
    return isNews;
  });
}
