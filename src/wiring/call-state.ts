/** Whether a guard gets to stop anything. A flaw completes the sentence "majordomus doctor …". */
export type CallState = { kind: "live" } | { kind: "absent" } | { kind: "flawed"; flaw: string };

export const LIVE: CallState = { kind: "live" };
export const ABSENT: CallState = { kind: "absent" };
export const flawed = (flaw: string): CallState => ({ kind: "flawed", flaw });

/** One live call is enough. */
export const bestOf = (states: readonly CallState[]): CallState =>
  states.find(({ kind }) => kind === "live") ?? states.find(({ kind }) => kind === "flawed") ?? ABSENT;

const PROGRAM = String.raw`(?:\bmajordomus(?:\.cmd|@\S+)?|\bbin\.cjs|\$\{?MAJORDOMUS\w*\}?)["']?\s+(?:--\s+|--repo\s+\S+\s+|--\w+\s+)*`;

/** Matches a call however it reaches majordomus. `args` is a regular expression. */
export const callPattern = (args: string): RegExp => new RegExp(`${PROGRAM}${args}(?![\\w-])`);

/** In a settings file or another language, the words of a call may stand in a list. Comments are left out. */
export const wordsIn = (text: string): string =>
  text.replace(/^[ \t]*(?:#|\/\/).*/gm, "").replace(/["']?\bargs["']?\s*[:=]|\s-\s|["'`,[\]\\]/g, " ");

const STOPS_ON_ERROR = /^(?:#!.*\s-\w*e|set\s+(?:.*\s)?(?:-\w*e|-o\s+errexit))/;
const ENDS_THE_SCRIPT = /^(?:exit(?:\s+\S+)?\s*(?:#.*)?$|exec\s+[^\s<>\d])/;
const CLOSES_A_BLOCK = /^(?:fi|done|esac|;;|\}|\))\s*(?:#.*)?$/;

/**
 * Reads a shell script line by line, as a reviewer would, for a call and for what becomes of its exit code. It is no
 * parser: where a script does something with the code, it is trusted.
 */
export function callStateIn(script: string, call: RegExp, stopsOnError = false): CallState {
  const lines = script.replace(/\\\r?\n/g, " ").split(/\r?\n/);
  const states: CallState[] = [];
  let [strict, depth, hasEnded] = [stopsOnError, 0, false];
  for (const [index, indented] of lines.entries()) {
    const line = indented.trim();
    const match = call.exec(line);
    const before = line.slice(0, match?.index);
    if (match && !/(?:^|[;&|{]\s*)(?:echo|printf)\s[^;&|]*$/.test(before)) {
      const after = line.slice(match.index + match[0].length).replace(/\s#.*/, "");
      if (/(?:^|\s)#/.test(before)) states.push(flawed("is commented out"));
      else if (hasEnded) states.push(flawed("comes after the script has exited"));
      else if (!isExitCodeLost({ before, after, rest: lines.slice(index + 1), strict, script })) return LIVE;
      else states.push(flawed("has its exit code swallowed"));
    }
    if (STOPS_ON_ERROR.test(line)) strict = true;
    if (/^set\s+\+\w*e/.test(line)) strict = false;
    if (line.startsWith("#")) continue;
    if (depth <= 0 && ENDS_THE_SCRIPT.test(indented)) hasEnded = true;
    depth += occurrences(line, /(?:^|[;&|]\s*)(?:if|case|for|while|until)\s|\{$/g);
    depth -= occurrences(line, /(?:^|;\s*)(?:fi|esac|done)\b|^\}/g);
  }
  return bestOf(states);
}

const occurrences = (line: string, pattern: RegExp): number => line.replace(/'[^']*'/g, "").match(pattern)?.length ?? 0;

interface Surroundings {
  before: string;
  after: string;
  /** The lines that follow. */
  rest: string[];
  strict: boolean;
  script: string;
}

function isExitCodeLost({ before, after, rest, strict, script }: Surroundings): boolean {
  if (/\|\|\s*(?:true|:|exit\s+0)\s*(?:$|[;)"'])/.test(after) || /[^&>]&\s*$/.test(` ${after}`)) return true;
  if (/^[^|;]*\|[^|]/.test(after) && !script.includes("pipefail")) return true;
  if (after.includes("||")) return /\|\|\s*(?:echo|printf)\s[^;&|]*$/.test(after);
  if (/^(?:if|elif|exec)\s/.test(before)) return false;
  const following = [...after.split(";").slice(1), ...rest]
    .map((line) => line.trim())
    .filter((line) => line !== "" && !line.startsWith("#") && !CLOSES_A_BLOCK.test(line));
  const [next] = following;
  return !strict && next !== undefined && !/\$\?|^exit$|^else$/.test(next);
}
