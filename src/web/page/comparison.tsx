import { useEffect, useMemo, useState } from "preact/hooks";
import { count, oneLine } from "../../core/text.ts";
import type { FileSide, SideText } from "../../status/picture.ts";
import { sideKey } from "../protocol.ts";
import { aligned, aroundDifferences, type Line } from "./aligned.ts";

const MOST_ROWS = 3000;

/** Read again with each update, since an uncommitted file changes under one name. */
function useText(side: FileSide | undefined): SideText | undefined {
  const [text, setText] = useState<SideText>();
  useEffect(() => {
    if (!side) return;
    const request = new AbortController();
    fetch(`/side?key=${encodeURIComponent(sideKey(side))}`, request)
      .then((response) => response.json())
      .then(setText, () => request.signal.aborted || setText({ note: "The server is not answering." }));
    return () => request.abort();
  }, [side]);
  return text;
}

const textOf = (side: SideText | undefined): string => (side && "text" in side ? side.text : "");

export function Comparison({ sides }: { sides: readonly FileSide[] }) {
  const [picks, setPicks] = useState([0, 1]);
  const [left, right] = picks.map((pick) => sides[pick]);
  const texts = [useText(left), useText(right)];
  const [leftText = "", rightText = ""] = texts.map(textOf);
  const rows = useMemo(() => aroundDifferences(aligned(leftText, rightText)), [leftText, rightText]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard scrolls only what it can focus
    <section class="comparison" tabIndex={0} aria-label="The two sides">
      <table>
        <thead>
          <tr>
            {[left, right].map((side, column) => (
              <th scope="col" key={column}>
                {sides.length > 2 ? (
                  <select
                    aria-label={column === 0 ? "Left side" : "Right side"}
                    value={picks[column]}
                    onChange={(event) => setPicks(picks.with(column, Number(event.currentTarget.value)))}
                  >
                    {sides.map(({ holder }, index) => (
                      <option key={index} value={index}>
                        {oneLine(holder)}
                      </option>
                    ))}
                  </select>
                ) : (
                  oneLine(side?.holder ?? "")
                )}
                <small>
                  {oneLine(side?.path ?? "")}
                  {side?.checkout && " · not committed"}
                </small>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {texts.some((text) => !text || "note" in text) && (
            <tr>
              {texts.map((text, column) => (
                <td class="aside" key={column}>
                  {!text ? "Reading…" : "note" in text && text.note}
                </td>
              ))}
            </tr>
          )}
          {texts.every(Boolean) &&
            rows.slice(0, MOST_ROWS).map((row, index) => (
              <tr key={index}>
                {typeof row === "number" ? (
                  <td class="aside" colSpan={2}>
                    {count(row, "equal line")}
                  </td>
                ) : (
                  <>
                    <Half line={row.left} differs={row.differs} />
                    <Half line={row.right} differs={row.differs} />
                  </>
                )}
              </tr>
            ))}
          {rows.length > MOST_ROWS && (
            <tr>
              <td class="aside" colSpan={2}>
                Only the first {MOST_ROWS} lines are shown.
              </td>
            </tr>
          )}
        </tbody>
      </table>
    </section>
  );
}

const Half = ({ line, differs }: { line: Line | undefined; differs: boolean }) =>
  line ? (
    <td class={differs ? "line differs" : "line"} data-number={line.number}>
      {differs ? <mark>{line.text}</mark> : line.text}
    </td>
  ) : (
    <td class="absent" />
  );
