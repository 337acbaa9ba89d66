import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { count } from "../../core/text.ts";
import type { FileSide, LineRange } from "../../status/picture.ts";
import { type SideText, sideKey } from "../protocol.ts";
import { aligned, aroundDifferences, endsOf, type Fold, type Line, textOf } from "./aligned.ts";
import { Name } from "./text.tsx";

const MOST_ROWS = 3000;

/** Read again with each update, since an uncommitted file changes under one name. */
function useText(side: FileSide): SideText | undefined {
  const [text, setText] = useState<SideText>();
  useEffect(() => {
    const request = new AbortController();
    fetch(`/side?key=${encodeURIComponent(sideKey(side))}`, request)
      .then((response) => response.json())
      .then(setText, () => request.signal.aborted || setText({ note: "The server is not answering." }));
    return () => request.abort();
  }, [side]);
  return text;
}

const bytesOf = (side: SideText | undefined): string => (side && "bytes" in side ? side.bytes : "");

/** `conflicts` are each side's lines that git would stop on. */
export function Comparison({ sides, conflicts }: { sides: [FileSide, FileSide]; conflicts?: LineRange[][] }) {
  const texts = [useText(sides[0]), useText(sides[1])];
  const [left = "", right = ""] = texts.map(bytesOf);
  const rows = useMemo(() => aroundDifferences(aligned(left, right)), [left, right]);
  const isRead = texts.every(Boolean);
  const frame = useRef<HTMLElement>(null);
  useLayoutEffect(() => void frame.current?.querySelector(".conflicts")?.scrollIntoView({ block: "center" }), [isRead]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard scrolls only what it can focus
    <section class="comparison" ref={frame} tabIndex={0} aria-label="The two sides">
      <table>
        <thead>
          <tr>
            {sides.map(({ holder, path, checkout }, column) => (
              <th scope="col" key={column}>
                <Name>{holder}</Name>
                <small>
                  <Name>{path}</Name>
                  {checkout && " · not committed"}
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
          {isRead &&
            rows.slice(0, MOST_ROWS).map((row, index) => (
              <tr key={index}>
                {"lines" in row ? (
                  <td class={row.ends ? "aside ends" : "aside"} colSpan={2}>
                    {describeFold(row)}
                  </td>
                ) : (
                  [row.left, row.right].map((line, column) => (
                    <Half
                      key={column}
                      line={line}
                      differs={row.differs}
                      end={endsOf(row)?.[column]}
                      conflicts={conflicts?.[column] ?? []}
                    />
                  ))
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

const describeFold = ({ lines, ends }: Fold): string =>
  ends
    ? `${count(lines, "line differs", "lines differ")} only in line ends: ${ends[0]} on the left, ${ends[1]} on the right`
    : count(lines, "equal line");

interface HalfProps {
  line: Line | undefined;
  differs: boolean;
  /** Set where the other half ends otherwise. */
  end: string | undefined;
  conflicts: readonly LineRange[];
}

function Half({ line, differs, end, conflicts }: HalfProps) {
  if (!line) return <td class="absent" />;
  const isConflict = conflicts.some(([first, last]) => first <= line.number && line.number <= last);
  return (
    <td
      class={`line ${differs ? "differs" : ""} ${isConflict ? "conflicts tone-conflict" : ""}`}
      data-number={line.number}
      title={isConflict ? "Git would stop here" : undefined}
    >
      {differs ? <mark>{textOf(line)}</mark> : textOf(line)}
      {end && <kbd>{end === "none" ? "no line end" : end}</kbd>}
    </td>
  );
}
