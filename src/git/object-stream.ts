import { childProcess, endedBy } from "../system/process.ts";
import { environmentAt, gitFailure, type Place } from "./run.ts";

const ARGS = ["cat-file", "--batch-command", "--buffer"];

/** An object's content, as Latin-1 text with one letter for each byte, and where it starts in `bytes`. */
export type TakeObject<Wanted> = (wanted: Wanted, content: string, bytes: Buffer, start: number) => void;

/**
 * Reads the object that each item of `queue` names, in order, through one git process. `take` may add to the queue,
 * and git is asked for those at once, so that neither side waits for the other.
 */
export function streamObjects<Wanted extends { name: string }>(
  place: Place,
  queue: readonly Wanted[],
  take: TakeObject<Wanted>,
): Promise<void> {
  if (queue.length === 0) return Promise.resolve();
  const child = childProcess().spawn("git", ARGS, { cwd: place.root, env: environmentAt(place), windowsHide: true });
  let [asked, taken] = [0, 0];
  const ask = () => {
    let commands = "";
    while (asked < queue.length) commands += `contents ${queue[asked++]?.name}\n`;
    if (commands) child.stdin.write(`${commands}flush\n`);
  };

  /** Takes each whole object, and says how many bytes that used, and how many the next one needs. */
  const takeFrom = (bytes: Buffer): [used: number, needed: number] => {
    const text = bytes.toString("latin1");
    for (let start = 0; ; ) {
      const content = text.indexOf("\n", start) + 1;
      if (content === 0) return [start, 0];
      const end = content + Number(text.slice(text.lastIndexOf(" ", content - 1), content));
      if (Number.isNaN(end)) throw gitFailure(ARGS, `object ${queue[taken]?.name} is missing`);
      if (end >= text.length) return [start, end + 1 - start];
      take(queue[taken++] as Wanted, text.slice(content, end), bytes, content);
      start = end + 1;
    }
  };

  return new Promise<void>((resolve, reject) => {
    let stderr = "";
    let pending: Buffer[] = [];
    let lacking = 0;
    const receive = (chunk: Buffer) => {
      pending.push(chunk);
      lacking -= chunk.length;
      if (lacking > 0) return;
      const bytes = pending.length > 1 ? Buffer.concat(pending) : chunk;
      const [used, needed] = takeFrom(bytes);
      pending = used < bytes.length ? [bytes.subarray(used)] : [];
      lacking = needed - (bytes.length - used);
    };
    child.stdout.on("data", (chunk: Buffer) => {
      try {
        // Only the object that two chunks share is copied.
        const end = Math.max(0, lacking);
        receive(chunk.subarray(0, end));
        receive(chunk.subarray(end));
        if (taken === queue.length) resolve();
        else ask();
      } catch (error) {
        reject(error);
      }
    });
    child.stderr.on("data", (chunk) => {
      stderr += chunk;
    });
    child.stdin.on("error", () => {});
    child.on("error", reject).on("close", (_, signal) => reject(gitFailure(ARGS, stderr + endedBy("git", signal))));
    ask();
  }).finally(() => child.stdin.end());
}
