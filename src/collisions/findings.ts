import { byText, unique, uniqueBy } from "../core/collections.ts";
import { typedPath } from "../git/typed-paths.ts";
import type { Standpoint } from "../holders/standpoint.ts";
import type { Rivalry } from "./among.ts";
import type { Contest } from "./contest.ts";
import { excuseFor, excusesAmong, isMigrationFile } from "./excuses.ts";
import { ACCEPTING_LABEL, type Setting } from "./field.ts";
import { isCollision } from "./judge.ts";
import { acceptancesAmong, acceptedName, headParty } from "./parties.ts";
import type { Voice } from "./remedies.ts";
import { type Collision, collisionFindings, sharedFolderFindings } from "./wording.ts";

const voiceOf = ({ base, repo, policy }: Standpoint, { ci, verbose }: Setting): Voice => ({
  base: base.name,
  reader: ci ? "pull request" : "head",
  typed: (path) => typedPath(repo, path),
  isMigration: (path) => isMigrationFile(path, policy),
  verbose,
});

const bySubject = (one: Collision, other: Collision) => byText(one.subject, other.subject);

/** What a contest means for the head, once acceptances and the policy have had their say. */
export async function findingsOfContest(standpoint: Standpoint, contest: Contest, setting: Setting = {}) {
  const found = contest.judgements.filter(isCollision);
  const isQuiet = setting.ci || found.length + contest.sharedFolders.length === 0;
  const owner = headParty(standpoint);
  const parties = [owner, ...unique([...found, ...contest.sharedFolders].map(({ holder }) => holder))];
  const { records, damage } = isQuiet ? { records: [], damage: [] } : await acceptancesAmong(standpoint, parties);
  const excused = (judgement: Collision): Collision => ({
    ...judgement,
    excuse: setting.ci?.hasLabel
      ? `accepted by the label ${ACCEPTING_LABEL}`
      : excuseFor(judgement, acceptedName(owner), standpoint.policy, records),
  });
  const collisions = found.map(excused).sort(bySubject);
  const sharedFolders = contest.sharedFolders.filter((judgement) => !excused(judgement).excuse);
  const voice = voiceOf(standpoint, setting);
  return {
    collisions,
    findings: [...collisionFindings(collisions, voice), ...sharedFolderFindings(sharedFolders, voice), ...damage],
  };
}

/** The same between holders: a pair only warns when either side is excused by the other. */
export async function findingsOfRivalries(
  standpoint: Standpoint,
  rivalries: readonly Rivalry[],
  setting: Setting = {},
) {
  const { records, damage } = await acceptancesAmong(standpoint, unique(rivalries.flat().map(({ holder }) => holder)));
  const excuseOf = excusesAmong(standpoint.policy, records);
  const sides = rivalries.flatMap(([one, other]) => {
    const excuse = excuseOf(one, other);
    return [one, other].map((judgement): Collision => ({ ...judgement, excuse }));
  });
  const blockingFirst = [...sides.filter(({ excuse }) => !excuse), ...sides.filter(({ excuse }) => excuse)];
  const collisions = uniqueBy(blockingFirst, ({ subject, holder, theirs }) =>
    [subject, holder.name, theirs.path].join("\0"),
  ).sort(bySubject);
  const voice: Voice = { ...voiceOf(standpoint, setting), reader: "onlooker" };
  return { collisions, findings: [...collisionFindings(collisions, voice), ...damage] };
}
