// Picks two of a contested file's sides. The choice is by name, so it holds while others come and go.

import { useState } from "preact/hooks";
import { oneLine } from "../../core/text.ts";
import { type ConflictingPair, type ContestedFile, describeLines, type FileSide } from "../../status/picture.ts";
import { Comparison } from "./comparison.tsx";

const keyOf = ({ holder, path }: FileSide): string => `${holder}\0${path}`;

/** `holder` is whose cell was chosen on the map. */
export function Sides({ file: { sides, pairs }, holder }: { file: ContestedFile; holder: string | undefined }) {
  return pairs ? <Pairs sides={sides} pairs={pairs} holder={holder} /> : <AnyTwo sides={sides} holder={holder} />;
}

interface Choice {
  sides: readonly FileSide[];
  holder: string | undefined;
}

/** Only pairs that conflict are offered. */
function Pairs({ sides, pairs, holder = "" }: Choice & { pairs: readonly ConflictingPair[] }) {
  const nameOf = (pair: ConflictingPair | undefined) => pair?.holders.join("\0");
  const [picked, pick] = useState(nameOf(pairs.find(({ holders }) => holders.includes(holder)) ?? pairs[0]));
  const current = pairs.find((pair) => nameOf(pair) === picked) ?? pairs[0];
  const [left, right] = (current?.holders ?? []).map((name) => sides.find((side) => side.holder === name));
  return (
    <>
      <ul class="pairs" aria-label="Pairs that conflict">
        {pairs.map((pair) => (
          <li key={nameOf(pair)}>
            <button type="button" aria-pressed={pair === current} onClick={() => pick(nameOf(pair))}>
              {oneLine(pair.holders.join(" and "))}
              {pair.lines[0].length > 0 && <small> {describeLines(pair.lines[0])}</small>}
            </button>
          </li>
        ))}
      </ul>
      {left && right && (
        <Comparison key={keyOf(left) + keyOf(right)} sides={[left, right]} conflicts={current?.lines} />
      )}
    </>
  );
}

function AnyTwo({ sides, holder }: Choice) {
  const chosen = sides.slice(2).find((side) => side.holder === holder);
  const [picks, setPicks] = useState([sides[0], chosen ?? sides[1]].map((side) => side && keyOf(side)));
  const [first, second] = picks.map((pick) => sides.find((side) => keyOf(side) === pick));
  const left = first ?? sides.find((side) => side !== second);
  const right = second ?? sides.find((side) => side !== left);
  if (!left || !right) return null;
  return (
    <>
      {sides.length > 2 && (
        <div class="picks">
          {[left, right].map((shown, column) => (
            <select
              key={column}
              aria-label={column === 0 ? "Left side" : "Right side"}
              value={sides.indexOf(shown)}
              onChange={({ currentTarget }) =>
                setPicks([left, right].with(column, sides[Number(currentTarget.value)] ?? shown).map(keyOf))
              }
            >
              {sides.map((side, index) => (
                <option key={keyOf(side)} value={index}>
                  {oneLine(side.holder)}
                </option>
              ))}
            </select>
          ))}
        </div>
      )}
      <Comparison key={keyOf(left) + keyOf(right)} sides={[left, right]} />
    </>
  );
}
