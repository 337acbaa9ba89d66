import { useState } from "preact/hooks";
import { isWithin, nameOf } from "../../core/paths.ts";
import { oneLine } from "../../core/text.ts";
import type { ClaimRow, Concern, Picture, SequenceRow } from "../../status/picture.ts";
import type { Open } from "./kinds.tsx";
import { Name } from "./text.tsx";

/** How many of the numbers that only the base has stay in view. */
const RECENT = 3;
const MOST_HOLDERS = 4;

export function Sequences({ picture: { sequences, concerns }, open }: { picture: Picture; open: Open }) {
  if (sequences.length === 0) return null;
  return (
    <section class="card">
      <h2>Numbers</h2>
      {sequences.map((sequence) => (
        <Line key={sequence.dir} sequence={sequence} concerns={concerns} open={open} />
      ))}
    </section>
  );
}

interface LineProps {
  sequence: SequenceRow;
  concerns: readonly Concern[];
  open: Open;
}

function Line({ sequence: { dir, numbers, next }, concerns, open }: LineProps) {
  const [isUnfolded, setUnfolded] = useState(false);
  const settled = new Set(
    numbers.filter(({ claims }) => claims.every(({ state }) => state === "merged")).slice(0, -RECENT),
  );
  // Two documents of one name are a collision of paths.
  const concernsAt = (number: string, claims: readonly ClaimRow[]) =>
    concerns.filter(({ kind, subject, files }) =>
      kind === "collision"
        ? files.some(({ path }) => claims.some((claim) => claim.path && isWithin(path, claim.path)))
        : kind === "number" && subject === `${dir} ${number}`,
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
          .map(({ number, contested, claims }) => {
            const about = concernsAt(number, claims);
            return (
              <li key={number} class={contested ? "contested tone-number" : stateOf(claims.at(-1))}>
                {about.length > 0 ? (
                  <button
                    type="button"
                    class="number"
                    aria-label={`${number}, taken twice`}
                    onClick={() => open({ concerns: about, path: claims.at(-1)?.path ?? undefined })}
                  >
                    {number}
                  </button>
                ) : (
                  <span class="number">{number}</span>
                )}
                {claims.slice(0, MOST_HOLDERS).map((claim) => (
                  <Holder key={claim.holder + claim.path} claim={claim} />
                ))}
                {claims.length > MOST_HOLDERS && <small>and {claims.length - MOST_HOLDERS} more</small>}
              </li>
            );
          })}
        {next && (
          <li class="next" title="As far as this clone knows. Pull requests are not asked.">
            <span class="number">{next}</span>
            <small>next free</small>
          </li>
        )}
      </ol>
    </div>
  );
}

const stateOf = (claim: ClaimRow | undefined) => (claim?.abandoned ? "abandoned" : claim?.state);

const Holder = ({ claim: { holder, state, path, abandoned } }: { claim: ClaimRow }) => (
  <small title={path ? nameOf(path) : undefined}>
    {state === "merged" ? "merged" : <Name>{holder}</Name>}
    {state === "reserved" && <i>{abandoned ? "reserved, holder gone" : "reserved"}</i>}
  </small>
);
