import type { Concern, Kind } from "../../status/picture.ts";

/** Each kind has a sign as well as a colour, so that colour alone never tells them apart. */
export const LOOK: Record<Kind, { sign: string; name: string }> = {
  collision: { sign: "×", name: "Built twice" },
  number: { sign: "#", name: "Number taken twice" },
  similar: { sign: "2", name: "Likely the same work" },
  conflict: { sign: "!", name: "Merge conflict" },
  overlap: { sign: "≈", name: "Announced overlap" },
  shared: { sign: "=", name: "Shared file" },
};

export const toneOf = ({ kind, urgent }: Pick<Concern, "kind" | "urgent">): string =>
  `tone-${urgent ? kind : "shared"}`;

/** The same from one update to the next. */
export const concernKey = ({ kind, subject, message }: Concern): string => `${kind} ${subject} ${message}`;

export const Sign = ({ kind, urgent }: Pick<Concern, "kind" | "urgent">) => (
  <span class={`sign ${toneOf({ kind, urgent })}`} aria-hidden="true">
    {LOOK[kind].sign}
  </span>
);

/** Opens the sides of some concerns, at one of their files. */
export type Open = (concerns: readonly Concern[], path?: string) => void;
