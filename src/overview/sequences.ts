import { availableParallelism } from "node:os";
import { relative } from "node:path";
import { originOf } from "../board/entries.ts";
import { readReservations } from "../board/reservations.ts";
import { groupBy, mapConcurrently, unique, uniqueBy } from "../core/collections.ts";
import { compareNumbers } from "../core/numbered-name.ts";
import { isWithin, nameOf, shownPath } from "../core/paths.ts";
import { asWarning, type Finding, isFailure } from "../core/report.ts";
import { listed, shellWord } from "../core/text.ts";
import { takeStandpoint, withTags } from "../holders/standpoint.ts";
import { numberFindings } from "../numbers/check.ts";
import { documentsIn } from "../numbers/documents.ts";
import { sequencesAmong } from "../numbers/folders.ts";
import { documentsEverywhere, type Held } from "../numbers/list.ts";
import type { Sequence } from "../numbers/sequence.ts";
import { baseName, type ComparedFleet, type Member } from "./fleet.ts";
import type { Concern, NumberClaim, SequenceRow, Side } from "./picture.ts";

export interface Numbers {
  sequences: SequenceRow[];
  concerns: Concern[];
  findings: Finding[];
}

const addedBy = ({ changes }: Member): string[] =>
  changes.flatMap(({ kind, path }) => (kind === "added" ? [path] : []));

/** Who holds each number, and the number collisions that a checkout is in. Only a checkout's additions can make one. */
export async function readNumbers(fleet: ComparedFleet, everySequence: boolean | undefined): Promise<Numbers> {
  const { standpoint, members } = fleet;
  const added = members.flatMap(addedBy);
  const paths = unique([...(await standpoint.baseFiles()).keys(), ...added]);
  const sequences = sequencesAmong(standpoint, paths, everySequence ? paths : added);
  const everyone = sequences.length > 0 ? { ...fleet, standpoint: await withTags(standpoint) } : fleet;
  const parts: Numbers[] = [];
  for (const sequence of sequences) parts.push(await readSequence(everyone, sequence));
  return {
    sequences: parts.flatMap((part) => part.sequences),
    concerns: parts.flatMap((part) => part.concerns),
    findings: parts.flatMap((part) => part.findings),
  };
}

interface Claim extends NumberClaim {
  number: string;
  side?: Side;
}

async function readSequence(fleet: ComparedFleet, sequence: Sequence): Promise<Numbers> {
  const held = await documentsEverywhere(fleet.standpoint, sequence);
  const claims = groupBy(claimsIn(fleet, sequence, held), ({ number }) => number);
  const isShared = (number: string) => (claims.get(number)?.length ?? 0) > 1;
  const suspects = fleet.members.filter(
    (member) => member.checkout.commit && documentsIn(sequence, addedBy(member)).some(({ number }) => isShared(number)),
  );
  const rulings = await mapConcurrently(suspects, availableParallelism(), (member) => ruleOn(fleet, member, sequence));
  const challenged = groupBy(
    rulings.flatMap(({ member, judged, findings }) =>
      judged
        .filter(({ rivals }) => rivals.length > 0)
        .map(({ document }) => ({
          member,
          document,
          finding: findings.find(({ subject }) => subject === document.path),
        })),
    ),
    ({ document }) => document.number,
  );
  const width = held.at(-1)?.document.width ?? 4;
  const written = (number: string) => number.replace(/^\d+/, (digits) => digits.padStart(width, "0"));

  const concerns = [...challenged].map(([number, here]): Concern => {
    const rivals = claims.get(number) ?? [];
    const rulingsHere = here.flatMap(({ finding }) => finding ?? []);
    const refusals = rulingsHere.filter(isFailure);
    const described = ({ holder, path, state }: Claim) =>
      state === "reserved" ? `reserved by ${holder}` : `${nameOf(path ?? "")} in ${holder}`;
    return {
      kind: "number",
      urgent: refusals.length > 0 || sequence.kind !== "migrations",
      subject: `${shownPath(sequence.dir)} ${written(number)}`,
      message: listed(rivals.map(described), 4, "; "),
      remedy:
        (refusals.find(({ remedy }) => remedy?.startsWith("majordomus")) ?? refusals[0] ?? rulingsHere[0])?.remedy ??
        null,
      holders: unique([...here.map(({ member }) => member.name), ...rivals.map(({ holder }) => holder)]),
      files: [{ path: here[0]?.document.path ?? sequence.dir, sides: rivals.flatMap(({ side }) => side ?? []) }],
    };
  });
  const numbers = [...claims]
    .sort(([one], [other]) => compareNumbers(one, other))
    .map(([number, here]) => ({
      number: written(number),
      contested: challenged.has(number),
      claims: here.map(({ holder, state, path }) => ({ holder, state, path })),
    }));
  return {
    sequences: [{ dir: shownPath(sequence.dir), numbers }],
    concerns,
    findings: uniqueBy(
      rulings.flatMap(({ findings }) => findings.map(asWarning)),
      (finding) => JSON.stringify(finding),
    ),
  };
}

function claimsIn({ standpoint, members }: ComparedFleet, sequence: Sequence, held: readonly Held[]): Claim[] {
  const names = new Map(members.map(({ checkout, name }) => [checkout.root, name]));
  const commits = new Map(standpoint.holders.map(({ name, commit }) => [name, commit]));
  const documents = held.map(({ document, holder: name, isMerged, root, blob }): Claim => {
    const holder = isMerged ? baseName(standpoint) : (names.get(name) ?? name);
    // A folder is shown by its first file.
    const path = document.files.includes(document.path) ? document.path : (document.files[0] ?? document.path);
    const onDisk =
      root ??
      members.find(
        (member) => !blob && member.name === holder && member.uncommitted.some((file) => isWithin(file.path, path)),
      )?.checkout.root;
    const object = blob ?? `${isMerged ? standpoint.base.commit : commits.get(name)}:${path}`;
    const side = { holder, path, checkout: onDisk ?? null, object: onDisk ? null : object };
    return { number: document.number, holder, state: isMerged ? "merged" : "unmerged", path: document.path, side };
  });
  const written = groupBy(documents, ({ number }) => number);
  const reservations = [...readReservations(standpoint, sequence.dir).held].flatMap(
    ([number, reservation]): Claim[] => {
      const { machine, branch, checkout, document } = reservation;
      const holder = machine ? originOf(reservation) : (branch ?? names.get(checkout) ?? checkout);
      const isWritten = written
        .get(number)
        ?.some((claim) => claim.state === "merged" || claim.holder === holder || claim.path === document);
      return isWritten ? [] : [{ number, holder, state: "reserved", path: document }];
    },
  );
  return [...documents, ...reservations];
}

/** What `number check` would say in that checkout. */
async function ruleOn({ standpoint, clone }: ComparedFleet, member: Member, sequence: Sequence) {
  const { repo, policy, base, graph, baseFiles } = standpoint;
  const { root, gitDir, branch, commit } = member.checkout;
  const there = gitDir ? { ...repo, root, cwd: root, gitDir, hasCheckout: true, indexFile: undefined } : repo;
  const choice = { base: base.branch?.name ?? base.name, ...(!gitDir && { head: commit, ownBranch: branch }) };
  const own = await takeStandpoint({ repo: there, policy }, choice, { ...clone, here: member.checkout });
  const { findings, judged } = await numberFindings({ ...own, graph, baseFiles }, [sequence]);
  const from = `majordomus --repo ${shellWord(relative(repo.cwd, root) || ".")} `;
  const fromHere = (finding: Finding) =>
    finding.remedy ? { ...finding, remedy: finding.remedy.replace(/^majordomus /, () => from) } : finding;
  return { member, judged, findings: findings.map(fromHere) };
}
