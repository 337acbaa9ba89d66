import type { Concern, Kind } from "../../status/picture.ts";

/** Each kind has a sign as well as a colour, so that colour alone never tells them apart. */
export const LOOK: Record<Kind, { sign: string; name: string }> = {
  question: { sign: "?", name: "Open question" },
  collision: { sign: "×", name: "Built twice" },
  number: { sign: "#", name: "Number taken twice" },
  similar: { sign: "2", name: "Likely the same work" },
  conflict: { sign: "!", name: "Merge conflict" },
  overlap: { sign: "≈", name: "Announced overlap" },
  landed: { sign: "✓", name: "Landed" },
  shared: { sign: "=", name: "Shared file" },
};

export const toneOf = ({ kind, urgent }: Pick<Concern, "kind" | "urgent">): string =>
  `tone-${urgent || kind === "landed" ? kind : "shared"}`;

/** What a concern has become in a later picture: its holders, its files and its words may all have changed. */
export function successorOf(earlier: Concern, concerns: readonly Concern[]): Concern | undefined {
  const paths = new Set(earlier.files.map(({ path }) => path));
  const shared = ({ holders }: Concern) => holders.filter((name) => earlier.holders.includes(name)).length;
  const isHeir = (concern: Concern) =>
    concern.files.some(({ path }) => paths.has(path))
      ? shared(concern) >= (concern.kind === earlier.kind ? 1 : 2)
      : concern.kind === earlier.kind &&
        (concern.kind === "question" ? concern.remedy === earlier.remedy : concern.subject === earlier.subject);
  const nearness = (concern: Concern) => shared(concern) + (concern.kind === earlier.kind ? earlier.holders.length : 0);
  return concerns.filter(isHeir).sort((one, other) => nearness(other) - nearness(one))[0];
}

export const Sign = ({ kind, urgent }: Pick<Concern, "kind" | "urgent">) => (
  <span class={`sign ${toneOf({ kind, urgent })}`} aria-hidden="true">
    {LOOK[kind].sign}
  </span>
);

/** Some concerns, at one of their files and one of its holders. */
export interface Chosen {
  concerns: readonly Concern[];
  path?: string | undefined;
  holder?: string | undefined;
}

export type Open = (chosen: Chosen) => void;
