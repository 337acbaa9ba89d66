import { useState } from "preact/hooks";
import { nameOf } from "../../core/paths.ts";
import { oneLine } from "../../core/text.ts";
import type { Picture, SequenceRow } from "../../status/picture.ts";
import type { Open } from "./kinds.tsx";

/** How many of the numbers that only the base has stay in view. */
const RECENT = 3;

export function Sequences({ picture, open }: { picture: Picture; open: Open }) {
  if (picture.sequences.length === 0) return null;
  return (
    <section class="card">
      <h2>Numbers</h2>
      {picture.sequences.map((sequence) => (
        <Line
          key={sequence.dir}
          sequence={sequence}
          openNumber={(number) =>
            open(
              picture.concerns.filter(
                ({ kind, subject }) => kind === "number" && subject === `${sequence.dir} ${number}`,
              ),
            )
          }
        />
      ))}
    </section>
  );
}

function Line({ sequence: { dir, numbers }, openNumber }: { sequence: SequenceRow; openNumber(number: string): void }) {
  const [isUnfolded, setUnfolded] = useState(false);
  const settled = new Set(
    numbers.filter(({ claims }) => claims.every(({ state }) => state === "merged")).slice(0, -RECENT),
  );
  return (
    <div class="sequence">
      <h3>
        <code>{oneLine(dir)}</code>
      </h3>
      <ol>
        {settled.size > 0 && (
          <li class="merged">
            <button type="button" class="number" aria-expanded={isUnfolded} onClick={() => setUnfolded(!isUnfolded)}>
              {isUnfolded ? "fewer" : `${settled.size} earlier`}
            </button>
          </li>
        )}
        {numbers
          .filter((each) => isUnfolded || !settled.has(each))
          .map(({ number, contested, claims }) => (
            <li key={number} class={contested ? "contested tone-number" : claims.at(-1)?.state}>
              {contested ? (
                <button
                  type="button"
                  class="number"
                  aria-label={`${number}, taken twice`}
                  onClick={() => openNumber(number)}
                >
                  {number}
                </button>
              ) : (
                <span class="number">{number}</span>
              )}
              {claims.map(({ holder, state, path }) => (
                <small key={holder + path} title={`${holder}: ${path ? nameOf(path) : state}`}>
                  {state === "merged" ? "merged" : oneLine(holder)}
                  {state === "reserved" && <i>reserved</i>}
                </small>
              ))}
            </li>
          ))}
      </ol>
    </div>
  );
}
