import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { oneLine } from "../../core/text.ts";
import { doingOf, type Picture } from "../../status/picture.ts";
import { Comparison } from "./comparison.tsx";
import { concernKey, LOOK, Sign } from "./kinds.tsx";

export interface Chosen {
  keys: string[];
  path: string | undefined;
}

/** The chosen concerns, one file at a time. A modal dialog keeps the focus, and gives it back on Escape. */
export function Details({ picture, chosen, close }: { picture: Picture; chosen: Chosen; close(): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const keys = new Set(chosen.keys);
  const choices = picture.concerns
    .filter((concern) => keys.has(concernKey(concern)))
    .flatMap((concern) =>
      (concern.files.length > 0 ? concern.files : [{ path: concern.subject, sides: [] }]).map((file) => ({
        concern,
        file,
        key: concernKey(concern) + file.path,
      })),
    );
  const [picked, pick] = useState(choices.find(({ file }) => file.path === chosen.path)?.key);
  const current = choices.find(({ key }) => key === picked) ?? choices[0];
  const doing = new Map([
    ...picture.checkouts.map((row) => [row.name, doingOf(row)] as const),
    ...picture.peers.map(({ name, intent }) => [name, intent] as const),
  ]);
  return (
    <dialog ref={dialog} onClose={close} aria-labelledby="details">
      <header>
        <h2 id="details">
          {current ? (
            <>
              <Sign {...current.concern} /> {LOOK[current.concern.kind].name}
            </>
          ) : (
            "This has changed since you opened it"
          )}
        </h2>
        {choices.length > 1 ? (
          <select aria-label="File" value={current?.key} onChange={(event) => pick(event.currentTarget.value)}>
            {choices.map(({ key, concern, file }) => (
              <option key={key} value={key}>
                {oneLine(keys.size > 1 ? `${file.path} — ${concern.message}` : file.path)}
              </option>
            ))}
          </select>
        ) : (
          <code>{oneLine(current?.concern.subject ?? "")}</code>
        )}
        <button type="button" class="close" onClick={() => dialog.current?.close()}>
          Close
        </button>
      </header>
      {current && (
        <>
          <p class="notice">
            {oneLine(current.concern.message)}
            {current.concern.remedy && <code>Next: {oneLine(current.concern.remedy)}</code>}
          </p>
          {current.file.sides.length > 1 ? (
            <Comparison key={current.key} sides={current.file.sides} />
          ) : (
            current.concern.holders.map((holder) => (
              <p class="notice" key={holder}>
                <b>{oneLine(holder)}</b> {doing.get(holder)}
              </p>
            ))
          )}
        </>
      )}
    </dialog>
  );
}
