import { type Caller, readBoard } from "../../board/board.ts";
import { describePeer } from "../../board/entries.ts";
import { currentAgent } from "../../clients/clients.ts";
import { attempt, tolerating } from "../../core/problem.ts";
import { asWarning, type Finding, type Report, report } from "../../core/report.ts";
import { count, excerpt, listed, quoted } from "../../core/text.ts";
import { ago } from "../../core/time.ts";
import { distanceFrom, positionOf } from "../../git/position.ts";
import { requireCheckout } from "../../git/repository.ts";
import type { Clone } from "../../holders/clone.ts";
import { sameWorkWarnings } from "../../similar/similar.ts";
import { unguardedCheckouts } from "../../wiring/inspect.ts";
import { findHandover, textWithSequel } from "../handover/find.ts";
import { readLedger } from "../ledger.ts";
import { saidIn } from "../notes/notes.ts";
import { readQuestions } from "../notes/questions.ts";
import { absenceOf, ownTaskIfAny, readTask } from "../task/record.ts";
import { shownScope } from "../task/scope.ts";

const DEFAULT_LINES = 60;

/** What an agent needs to know when it starts. Whatever others wrote is quoted, so that it reads as data. */
export async function context(
  clone: Clone,
  { lines = DEFAULT_LINES, agent = currentAgent() }: Caller & { lines?: number | undefined } = {},
): Promise<Report> {
  const { repo } = clone;
  requireCheckout(repo);
  const [git, task, handover, unguarded, sameWork] = await Promise.all([
    gitSection(clone),
    attempt(async () => taskSection(clone, lines)),
    findHandover(clone),
    unguardedCheckouts(clone, clone.listing.config, [repo.root]),
    sameWorkWarnings(clone, { task: ownTaskIfAny(repo.root)?.title, caller: { agent } }),
  ]);
  const { questions, damage } = readQuestions(repo);
  const open = questions.filter(({ answer }) => answer === null);
  const board = readBoard(clone);
  const peers = board.othersThan({ checkout: repo.root, agent });

  const sections: Section[] = [
    git,
    task.data.section ?? {
      name: "task",
      heading: "Task: its record is damaged",
      lines: [],
      command: "majordomus check",
    },
    {
      name: "questions",
      heading: `Open questions: ${open.length || "none"}`,
      lines: open.map(({ number, text }) => `${number}. ${quoted(text, 160)}`),
      command: "majordomus question list",
    },
    {
      name: "peers",
      heading: `Peers: ${peers.length || "none"}`,
      lines: peers.map(
        ({ entry }) =>
          `${describePeer(entry)}: ${quoted(entry.intent)}${entry.scope.length > 0 ? ` in ${shownScope(entry)}` : ""}`,
      ),
      command: "majordomus peers",
    },
    {
      name: "handover",
      heading: `Last handover: ${handover.found?.summary ?? "none"}`,
      lines: (handover.found ? textWithSequel(handover.found, handover.sequel).split("\n") : [])
        .filter((line) => line.trim())
        .map((line) => `> ${excerpt(line, 160)}`),
      command: "majordomus handover --resolve",
    },
  ];
  const findings: Finding[] = [
    ...unguarded,
    ...sameWork,
    ...task.findings.map(asWarning),
    ...damage,
    ...board.damage,
    ...handover.damage,
  ];
  // The door adds the policy's warnings. Each heading, and the line that says what is left out, always has its place.
  const budget = lines - clone.policy.warnings.length;
  const shown = findings.slice(0, Math.max(0, budget - sections.length - 1));
  const unshown = {
    name: "warnings",
    missing: findings.length - shown.length,
    command: "majordomus context --lines 200",
  };
  const { text, leftOut } = withinBudget(sections, budget - shown.length, unshown.missing > 0 ? [unshown] : []);
  return { ...report(shown, { briefing: text, left_out: leftOut, task: task.data.id ?? null }), body: text };
}

async function gitSection(clone: Clone): Promise<Section> {
  const { repo } = clone;
  const [{ branch, head }, uncommitted, distance] = await Promise.all([
    positionOf(repo),
    clone.uncommittedHere(),
    tolerating(
      () => distanceToBase(clone),
      ({ findings: [first] }) => `not compared: ${first?.subject} ${first?.message}`,
    ),
  ]);
  const paths = uncommitted.map(({ path }) => excerpt(path));
  return {
    name: "git",
    heading: `Git: ${branch ?? "detached"} at ${head?.slice(0, 8) ?? "no commit"} in ${repo.root}, ${distance}`,
    lines: paths.length > 0 ? [`${count(paths.length, "uncommitted file")}: ${listed(paths, 5)}`] : [],
    command: "git status",
  };
}

async function distanceToBase({ repo, base: { name: base, commit } }: Clone): Promise<string> {
  const distance = await distanceFrom(repo, commit);
  if (!distance) return "no base to compare with";
  const { ahead, behind } = distance;
  return ahead + behind === 0 ? `level with ${base}` : `${ahead} ahead of ${base} and ${behind} behind`;
}

function taskSection({ repo }: Clone, most: number): Report<{ id: string | null; section: Section }> {
  const record = readTask(repo.root);
  const section = (heading: string, lines: string[] = []): Section => ({
    name: "task",
    heading: `Task: ${heading}`,
    lines,
    command: "majordomus history",
  });
  if (record.state === "none")
    return report([], { id: null, section: section("none; start one with majordomus start TITLE --scope PATH") });
  const { task } = record;
  if (record.state === "foreign")
    return report([], { id: null, section: section(`${excerpt(task.id)} ${absenceOf(record).message}`) });
  const { events, total, damage } = readLedger(
    repo,
    ({ task: id, event, text }) => id === task.id && !!text && (event === "checkpoint" || event === "decision"),
    most,
  );
  const notes = events
    .reverse()
    .map((event) => `${event.event}${event.at ? ` ${ago(event.at)}` : ""}: ${quoted(saidIn(event), 160)}`);
  return report(damage, {
    id: task.id,
    section: { ...section(`${excerpt(task.id)} ${quoted(task.title)}, scope ${shownScope(task)}`, notes), total },
  });
}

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

/** Claude Code cuts what a hook hands it at 10,000 characters, which would drop the line that says what is left out. */
const MOST_CHARACTERS = 8000;

/** Every heading, and then the sections' lines in turn, so that a long one cannot crowd out the rest. */
function withinBudget(
  sections: readonly Section[],
  budget: number,
  cutAlready: readonly Cut[] = [],
): { text: string; leftOut: Record<string, number> } {
  const total = sections.reduce((sum, { lines }) => sum + 1 + lines.length, 0);
  const shown = sections.map(({ heading }) => [heading]);
  let room = budget - sections.length - (total > budget || cutAlready.length > 0 ? 1 : 0);
  let characters = MOST_CHARACTERS - shown.join().length;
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
