import { useRef, useState } from "preact/hooks";
import { unique } from "../../core/collections.ts";
import { oneLine, together } from "../../core/text.ts";
import { type Concern, doingOf, type Picture } from "../../status/picture.ts";
import { Dialog } from "./dialog.tsx";
import { type Chosen, LOOK, Sign, successorOf } from "./kinds.tsx";
import { Sides } from "./sides.tsx";
import { Name, Remedy } from "./text.tsx";

/** The chosen concerns, one file at a time. It follows them while holders join and leave. */
export function Details({ picture, chosen, close }: { picture: Picture; chosen: Chosen; close(): void }) {
  const followed = useRef(chosen.concerns);
  const concerns = unique(followed.current.flatMap((concern) => successorOf(concern, picture.concerns) ?? []));
  if (concerns.length > 0) followed.current = concerns;
  const choices = concerns.flatMap((concern) =>
    (concern.files.length > 0 ? concern.files : [{ path: concern.subject, sides: [] }]).map((file) => ({
      concern,
      file,
      key: [concern.kind, file.path, concerns.length > 1 || concern.kind === "similar" ? sidesIn(file) : ""].join("\0"),
    })),
  );
  const [picked, pick] = useState(choices.find(({ file }) => file.path === chosen.path) ?? choices[0]);
  const current =
    choices.find(({ key }) => key === picked?.key) ??
    choices.find(({ file }) => file.path === picked?.file.path) ??
    choices[0];
  if (!current) {
    return (
      <Dialog
        title={`No longer ${picture.unmeasured.length > 0 ? "seen" : "a concern"}`}
        subject={subjectOf(followed.current[0])}
        close={close}
      >
        <p class="notice">It was: {oneLine(followed.current[0]?.message ?? "")}</p>
      </Dialog>
    );
  }

  const { concern, file } = current;
  const title = (
    <>
      <Sign {...concern} /> {LOOK[concern.kind].name}
    </>
  );
  const picker = (
    <select
      aria-label="File"
      value={choices.indexOf(current)}
      onChange={(event) => pick(choices[Number(event.currentTarget.value)])}
    >
      {choices.map((choice, index) => (
        <option key={choice.key} value={index}>
          {oneLine(labelOf(choice.concern, choice.file, concerns.length > 1))}
        </option>
      ))}
    </select>
  );
  return (
    <Dialog title={title} subject={choices.length > 1 ? picker : subjectOf(concern)} close={close}>
      <p class="notice">{oneLine(concern.message)}</p>
      <Remedy>{concern.remedy}</Remedy>
      {file.sides.length > 1 ? (
        <Sides key={file.path} file={file} holder={chosen.holder} />
      ) : (
        concern.holders.map((holder) => (
          <p class="notice" key={holder}>
            <b>{oneLine(holder)}</b> {doingBy(picture, holder)}
          </p>
        ))
      )}
    </Dialog>
  );
}

/** Three who do the same work have a file for each pair, and those may share a path. */
function labelOf({ kind, holders, message }: Concern, file: Concern["files"][number], isOneOfSeveral: boolean): string {
  if (kind === "similar" && holders.length > 2 && file.sides.length > 0)
    return `${file.path} — ${together(file.sides.map(({ holder }) => holder))}`;
  return isOneOfSeveral ? `${file.path} — ${message}` : file.path;
}

const sidesIn = ({ sides }: Concern["files"][number]): string => sides.map(({ holder }) => holder).join();

const subjectOf = (concern: Concern | undefined) => (
  <code>
    <Name>{concern?.subject ?? ""}</Name>
  </code>
);

function doingBy({ checkouts, peers }: Picture, holder: string): string | undefined {
  const row = checkouts.find(({ name }) => name === holder);
  return row ? doingOf(row) : peers.find(({ name }) => name === holder)?.intent;
}
