import { useState } from "preact/hooks";
import { groupBy } from "../../core/collections.ts";
import type { Finding } from "../../core/report.ts";
import { oneLine } from "../../core/text.ts";
import type { Concern, Picture } from "../../status/picture.ts";
import { LOOK, type Open, Sign, toneOf } from "./kinds.tsx";
import { Name, Remedy } from "./text.tsx";

interface Actions {
  open: Open;
  /** Lights up a concern's holders on the map. */
  point?(concern: Concern | undefined): void;
}

const MOST_ALIKE = 3;

export function Attention({ picture: { concerns, unmeasured, warnings }, ...actions }: Actions & { picture: Picture }) {
  const urgent = concerns.filter((concern) => concern.urgent);
  const others = concerns.filter((concern) => !concern.urgent);
  const notices = (findings: readonly Finding[]) =>
    findings.map((finding) => <Notice key={finding.subject + finding.message} finding={finding} />);
  return (
    <aside aria-label="Findings" tabIndex={-1}>
      {urgent.length > 0 && (
        <section class="card">
          <h2>
            Needs attention <span class="tally">{urgent.length}</span>
          </h2>
          <Concerns concerns={urgent} {...actions} />
        </section>
      )}
      {urgent.length + unmeasured.length === 0 && (
        <section class="card calm">
          <h2>Nothing needs attention</h2>
          <p>No open question, collision, conflict or overlap.</p>
        </section>
      )}
      {unmeasured.length > 0 && (
        <section class="card">
          <h2>Could not measure</h2>
          {notices(unmeasured)}
        </section>
      )}
      {others.length + warnings.length > 0 && (
        <section class="card">
          <h2>Worth knowing</h2>
          {notices(warnings)}
          <Concerns concerns={others} {...actions} />
        </section>
      )}
    </aside>
  );
}

export const Concerns = ({ concerns, ...actions }: Actions & { concerns: readonly Concern[] }) => (
  <>
    {[...groupBy(concerns, ({ kind }) => kind)].map(([kind, alike]) => (
      <Group key={kind} alike={alike} {...actions} />
    ))}
  </>
);

/** Its words change as holders join, and it must stay the same button, which may have the focus. */
const keyOf = (concern: Concern, index: number, alike: readonly Concern[]): string =>
  `${concern.subject} ${alike.slice(0, index).filter(({ subject }) => subject === concern.subject).length}`;

function Group({ alike, open, point }: Actions & { alike: readonly Concern[] }) {
  const [isUnfolded, setUnfolded] = useState(false);
  const [first] = alike;
  if (!first) return null;
  return (
    <div class={`group ${toneOf(first)}`}>
      <h3>
        <Sign {...first} /> {LOOK[first.kind].name}
      </h3>
      {alike.slice(0, isUnfolded ? undefined : MOST_ALIKE).map((concern, index) => (
        <div class="concern" key={keyOf(concern, index, alike)}>
          <button
            type="button"
            onClick={() => open({ concerns: [concern] })}
            onPointerEnter={() => point?.(concern)}
            onPointerLeave={() => point?.(undefined)}
            onFocus={() => point?.(concern)}
            onBlur={() => point?.(undefined)}
          >
            <code>
              <Name>{concern.subject}</Name>
            </code>
            <span>{oneLine(concern.message)}</span>
          </button>
          <Remedy>{concern.remedy}</Remedy>
        </div>
      ))}
      {alike.length > MOST_ALIKE && (
        <button type="button" class="more" aria-expanded={isUnfolded} onClick={() => setUnfolded(!isUnfolded)}>
          {isUnfolded ? "Show fewer" : `Show ${alike.length - MOST_ALIKE} more`}
        </button>
      )}
    </div>
  );
}

export const Notice = ({ finding: { subject, message, remedy } }: { finding: Finding }) => (
  <>
    <p class="notice">
      <b>{oneLine(subject)}</b> {oneLine(message)}
    </p>
    {remedy && <Remedy>{remedy}</Remedy>}
  </>
);
