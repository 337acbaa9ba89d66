import { LIMITS } from "../core/limits.ts";
import { Problem } from "../core/problem.ts";
import { warn } from "../core/report.ts";
import { defaultBaseRefs, defaultRemoteIn, namedBaseRefs } from "../git/base-names.ts";
import { type Config, readConfig } from "../git/config.ts";
import { askAbout, readAsOneText } from "../git/objects.ts";
import type { Repository } from "../git/repository.ts";
import type { Place } from "../git/run.ts";
import { filesInCommit, storedTree } from "../git/trees.ts";
import { LAYER } from "../layer/layout.ts";
import { type Policy, policyIn } from "../layer/policy.ts";

/** A board is shared only if every checkout shares it, so one that began before the base named a remote follows the base. */
export async function withBoardOfBase(
  place: Repository,
  own: Policy,
  known?: Config | Promise<Config>,
): Promise<Policy> {
  if (own.board.remote) return own;
  try {
    const text = await policyTextOfBase(place, own.base, known ?? readConfig(place));
    if (!text || !SETS_BOARD.test(text)) return own;
    const { remote, expiresAfter } = policyIn(place, text).board;
    return { ...own, board: { remote, expiresAfter: own.board.expiresAfter ?? expiresAfter } };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const message = `cannot be read (${error.message}), so a board that it shares with other machines is not used`;
    return {
      ...own,
      board: { ...own.board, gap: warn("remote", "the base's policy", message, error.findings[0]?.remedy) },
    };
  }
}

const SETS_BOARD = /(^|[\r\n])[^#\r\n]*\bboard\b/;
const USUAL_REMOTE = "origin";

/** Undefined also where it says nothing of the board. */
async function policyTextOfBase(place: Place, name: string | undefined, reading: Config | Promise<Config>) {
  const refsOn = (remote = USUAL_REMOTE) =>
    name ? [...namedBaseRefs(name), `refs/remotes/${remote}/${name}`] : defaultBaseRefs(remote);
  // Every command waits for this, and one look at all the likely policies nearly always settles it.
  const policies = refsOn().map((ref) => `${ref}:${LAYER.policy}`);
  const [config, likely] = await Promise.all([reading, readAsOneText(place, policies)]);
  const remote = defaultRemoteIn(config) ?? USUAL_REMOTE;
  const isPartial = [...config.keys()].some((key) => key.endsWith(".promisor"));
  if (remote === USUAL_REMOTE && !isPartial && likely !== undefined && !SETS_BOARD.test(likely)) return undefined;

  const refs = refsOn(remote);
  const answers = await askAbout(
    place,
    refs.map((ref) => `${ref}^{commit}`),
    "objectname",
  );
  const commit = answers.find((answer) => /^\w+$/.test(answer));
  if (!commit) return undefined;
  const tree = storedTree(place, () => filesInCommit(place, commit, [LAYER.policy]));
  return (await tree.read([LAYER.policy], LIMITS.settings)).get(LAYER.policy);
}
