import { useState } from "preact/hooks";
import { groupBy } from "../../core/collections.ts";
import type { Finding } from "../../core/report.ts";
import { oneLine } from "../../core/text.ts";
import type { Concern, Picture } from "../../status/picture.ts";
import { concernKey, LOOK, type Open, Sign, toneOf } from "./kinds.tsx";

interface Actions {
  open: Open;
  /** Lights up a concern's holders on the map. */
  point(concern: Concern | undefined): void;
}

const MOST_ALIKE = 3;

export function Attention({ picture: { concerns, unmeasured, warnings }, ...actions }: Actions & { picture: Picture }) {
  const urgent = concerns.filter((concern) => concern.urgent);
  const others = concerns.filter((concern) => !concern.urgent);
  const groups = (some: readonly Concern[]) =>
    [...groupBy(some, ({ kind }) => kind)].map(([kind, alike]) => <Group key={kind} alike={alike} {...actions} />);
  const notices = (findings: readonly Finding[]) =>
    findings.map((finding) => <Notice key={finding.subject + finding.message} finding={finding} />);
  return (
    <aside aria-label="Findings">
      {urgent.length > 0 && (
        <section class="card">
          <h2>
            Needs attention <span class="tally">{urgent.length}</span>
          </h2>
          {groups(urgent)}
        </section>
      )}
      {urgent.length + unmeasured.length === 0 && (
        <section class="card calm">
          <h2>Nothing needs attention</h2>
          <p>No collision, conflict or overlap.</p>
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
          {groups(others)}
        </section>
      )}
    </aside>
  );
}

function Group({ alike, open, point }: Actions & { alike: readonly Concern[] }) {
  const [isUnfolded, setUnfolded] = useState(false);
  const [first] = alike;
  if (!first) return null;
  return (
    <div class={`group ${toneOf(first)}`}>
      <h3>
        <Sign {...first} /> {LOOK[first.kind].name}
      </h3>
      {alike.slice(0, isUnfolded ? undefined : MOST_ALIKE).map((concern) => (
        <button
          type="button"
          class="concern"
          key={concernKey(concern)}
          onClick={() => open([concern])}
          onPointerEnter={() => point(concern)}
          onPointerLeave={() => point(undefined)}
          onFocus={() => point(concern)}
          onBlur={() => point(undefined)}
        >
          <code>{oneLine(concern.subject)}</code>
          <span>{oneLine(concern.message)}</span>
        </button>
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
  <p class="notice">
    <b>{oneLine(subject)}</b> {oneLine(message)}
    {remedy && <code>{oneLine(remedy)}</code>}
  </p>
);
