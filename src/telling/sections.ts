// Fits a briefing into its lines.

import { count } from "../core/text.ts";
import { MOST_CHARACTERS } from "./notes.ts";

export interface Section {
  name: string;
  heading: string;
  /** The most useful first. */
  lines: string[];
  /** How many lines there are, when only the first were read. */
  total?: number;
  /** What shows all of it. */
  command: string;
}

interface Cut {
  name: string;
  missing: number;
  command: string;
}

/** The rest is for the line that says what is left out, and for the first warnings. */
const ROOM = MOST_CHARACTERS - 1000;

/** Every heading, and then the sections' lines in turn, so that a long one cannot crowd out the rest. */
export function withinBudget(
  sections: readonly Section[],
  budget: number,
  cutAlready: readonly Cut[] = [],
): { text: string; leftOut: Record<string, number> } {
  const total = sections.reduce((sum, { lines }) => sum + 1 + lines.length, 0);
  const shown = sections.map(({ heading }) => [heading]);
  let room = budget - sections.length - (total > budget || cutAlready.length > 0 ? 1 : 0);
  let characters = ROOM - shown.join().length;
  for (let turn = 0; turn < total && room > 0 && characters > 0; turn++) {
    for (const [index, { lines }] of sections.entries()) {
      const line = lines[turn];
      if (line === undefined || room <= 0 || characters <= 0) continue;
      shown[index]?.push(`  ${line}`);
      room--;
      characters -= line.length;
    }
  }
  const cutHere = sections.flatMap(({ name, command, lines, total = lines.length }, index): Cut[] => {
    const missing = total + 1 - (shown[index]?.length ?? 0);
    return missing > 0 ? [{ name, command, missing }] : [];
  });
  const cut = [...cutHere, ...cutAlready];
  const note = cut.map(({ name, missing, command }) => `${count(missing, "line")} of ${name} (${command})`).join(", ");
  return {
    text: [...shown.flat(), ...(note ? [`Left out: ${note}`] : [])].join("\n"),
    leftOut: Object.fromEntries(cut.map(({ name, missing }) => [name, missing])),
  };
}
