import type { Reply } from "../clients/dialect.ts";
import { isFailure } from "../core/report.ts";
import { guardWrites } from "../guards/write-guard.ts";
import type { HookEvent } from "./event.ts";
import { holdNote, takeNote } from "./held-notes.ts";
import { withoutRepeats } from "./said.ts";
import { begin, end } from "./session.ts";
import { blockText, noteText } from "./wording.ts";

export const SILENCE: Reply = { exit: 0 };

export async function answer(event: HookEvent): Promise<Reply> {
  switch (event.moment) {
    case "before":
      return beforeWrite(event);
    case "after":
      return tell(event, takeNote(event));
    case "start":
      return tell(event, await begin(event));
    case "end":
      await end(event);
      return SILENCE;
  }
}

async function beforeWrite(event: HookEvent): Promise<Reply> {
  const { dialect, writes } = event;
  const findings = await guardWrites(writes);
  if (findings.some(isFailure)) return dialect.block(blockText(findings));
  const note = noteText(withoutRepeats(event, findings));
  if (dialect.hearsNotes === "before") return tell(event, note);
  await holdNote(event, note);
  return SILENCE;
}

const tell = ({ dialect, moment }: HookEvent, text: string | undefined): Reply =>
  text ? dialect.tell(text, dialect.events[moment] ?? "") : SILENCE;
