import { type Caller, readBoard } from "../board/board.ts";
import { describePeer } from "../board/entries.ts";
import { currentAgent } from "../clients/clients.ts";
import { uniqueBy } from "../core/collections.ts";
import { type Fact, keysOf, plainFinding } from "../core/fact.ts";
import { attempt, tolerating } from "../core/problem.ts";
import { asWarning, type Finding, type Report, report, warn } from "../core/report.ts";
import { count, excerpt, listed, quoted } from "../core/text.ts";
import { ago } from "../core/time.ts";
import { stoppedOperationIn } from "../git/checkouts.ts";
import { distanceFrom } from "../git/position.ts";
import type { Repository } from "../git/repository.ts";
import { requireCheckout } from "../git/repository.ts";
import type { Clone } from "../holders/clone.ts";
import { positionIn } from "../holders/listing.ts";
import { viewFrom } from "../holders/view.ts";
import { concernsHere } from "../status/here.ts";
import { describeUnannounced, unannouncedPeers } from "../tasks/announce/unannounced.ts";
import { findHandover, textWithSequel } from "../tasks/handover/find.ts";
import { readLedger } from "../tasks/ledger.ts";
import { saidIn } from "../tasks/notes/notes.ts";
import { readQuestions } from "../tasks/notes/questions.ts";
import { attemptsAt } from "../tasks/task/attempts.ts";
import { isOver } from "../tasks/task/landed.ts";
import { absenceOf, ownTaskIfAny, readTask, searchFor } from "../tasks/task/record.ts";
import { shownScope } from "../tasks/task/scope.ts";
import { unguardedCheckouts } from "../wiring/inspect.ts";
import { companyFacts } from "./company.ts";
import { issueFacts } from "./issues.ts";
import type { Listener } from "./memory.ts";
import { type Section, withinBudget } from "./sections.ts";
import { orGap, sameWorkFacts, takenFacts } from "./standing.ts";

const DEFAULT_LINES = 60;

/** What an agent needs to know when it starts. Whatever others wrote is quoted, so that it reads as data. */
export async function context(
  clone: Clone,
  { lines, agent = currentAgent() }: Caller & { lines?: number | undefined } = {},
): Promise<Report> {
  const { text, facts, leftOut, task } = await readContext(clone, { agent, session: agent }, lines);
  return { ...report(facts.map(plainFinding), { briefing: text, left_out: leftOut, task }), body: text };
}

export async function readContext(clone: Clone, who: Pick<Listener, "agent" | "session">, lines = DEFAULT_LINES) {
  const { repo } = clone;
  const { agent } = who;
  requireCheckout(repo);
  const board = readBoard(clone);
  const [git, task, handover, unguarded, meetings, unannounced] = await Promise.all([
    gitSection(clone),
    attempt(() => taskSection(clone, lines)),
    findHandover(clone),
    unguardedCheckouts(clone, clone.listing.config, [repo.root]),
    meetingsOf(clone, who),
    unannouncedPeers(clone, board),
  ]);
  const { questions, damage } = readQuestions(repo);
  const open = questions.filter(({ answer }) => answer === null);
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
      heading: `Peers: ${peers.length + unannounced.length || "none"}`,
      lines: [
        ...peers.map(
          ({ entry }) =>
            `${describePeer(entry)}: ${quoted(entry.intent)}${entry.scope.length > 0 ? ` in ${shownScope(entry)}` : ""}`,
        ),
        ...unannounced.map(describeUnannounced),
      ],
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
  const findings: Fact[] = [
    ...stoppedIn(repo),
    ...companyFacts(who, clone),
    ...unguarded,
    ...retried(repo),
    ...meetings,
    ...task.findings.map(asWarning),
    ...damage,
    ...board.damage,
    ...handover.damage,
  ];
  // The door adds the policy's warnings. Each heading, and the line that says what is left out, always has its place.
  const budget = lines - clone.policy.warnings.length;
  // However many the warnings, they leave the peers and the handover half of the room.
  const [room, wanted] = [Math.max(0, budget - sections.length - 1), sections.flatMap((each) => each.lines).length];
  const shown = findings.slice(0, Math.max(Math.ceil(room / 2), room - wanted));
  const unshown = {
    name: "warnings",
    missing: findings.length - shown.length,
    command: "majordomus context --lines 200",
  };
  const { text, leftOut } = withinBudget(sections, budget - shown.length, unshown.missing > 0 ? [unshown] : []);
  return { text, facts: shown, leftOut, task: task.data.id ?? null };
}

function retried(repo: Repository): Fact[] {
  const task = ownTaskIfAny(repo.root);
  return task ? attemptsAt(repo, [task.title], task.scope) : [];
}

function stoppedIn({ gitDir, root }: Repository): Finding[] {
  const operation = stoppedOperationIn(gitDir);
  const remedy = `git status names any conflict; then git ${operation} --continue, or --abort`;
  return operation ? [warn("git", root, `a git ${operation} has stopped here, and is not finished`, remedy)] : [];
}

/** All that `status` knows of where this checkout's work meets the others'. The heading on git names a missing base. */
const meetingsOf = (clone: Clone, who: Pick<Listener, "agent" | "session">): Promise<Fact[]> =>
  orGap(async () => {
    if (!clone.baseIfAny) return issueFacts(who, clone);
    const view = await viewFrom(clone);
    // In turn: in a very large clone, each takes most of the memory that a command may have.
    const sameWork = await sameWorkFacts(view, searchFor(clone.repo.root, who.agent));
    const [taken, others] = await Promise.all([takenFacts(view), orGap(() => concernsHere(clone))]);
    return uniqueBy([...taken, ...issueFacts(who, clone), ...sameWork, ...others], (fact) => keysOf(fact).join());
  });

async function gitSection(clone: Clone): Promise<Section> {
  const { repo } = clone;
  const [{ branch, head }, uncommitted, distance] = await Promise.all([
    positionIn(repo, clone.listing),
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

async function taskSection(clone: Clone, most: number): Promise<Report<{ id: string | null; section: Section }>> {
  const { repo } = clone;
  const record = readTask(repo.root);
  const section = (heading: string, lines: string[] = []): Section => ({
    name: "task",
    heading: `Task: ${heading}`,
    lines,
    command: "majordomus history",
  });
  if (record.state === "none" || (record.state === "own" && (await isOver(clone, record.task))))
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
