import { cpSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { preloading } from "../support/preloading.ts";
import { LEDGER, NOTES, withTask } from "./support.ts";

/** Loaded into the command, it kills it, or fails, at its Nth change to the disk. A write is cut off halfway. */
const FAULT = `
const fs = require("node:fs");
let left = Number(process.env.FAULT_AT);
for (const name of ["writeFileSync", "renameSync", "linkSync"]) {
  const real = fs[name];
  fs[name] = (...args) => {
    // A failure to write the cache is no fault of the command.
    if (String(args[0]).includes("/majordomus/cache/") || --left !== 0) return real(...args);
    if (name === "writeFileSync") real(args[0], args[1].slice(0, args[1].length / 2));
    fs.writeSync(2, "fault");
    if (process.env.FAULT === "kill") process.kill(process.pid, "SIGKILL");
    throw Object.assign(new Error("no space left on device"), { code: "ENOSPC", syscall: name });
  };
}`;

/** Each writing command, and a text that is in the state once it has worked. */
const WRITERS = {
  "start next --scope src --replace": "title: next",
  "start --adopt": "task.adopted",
  "scope add src": "- src",
  "finish --outcome partial": "outcome: partial",
  "checkpoint halfway": "halfway",
  "question add when": '"text":"when"',
  "question resolve 1 --answer because": '"answer":"because"',
  "handover --share": "Half done",
  "session close": "closed_at",
  "announce exports": '"intent":"exports"',
};

test.each(Object.keys(WRITERS))(
  "a kill or a full disk during %s loses nothing, and the next run works",
  async (command) => {
    const { repo, id } = await withTask();
    await repo.sh("majordomus question add why && majordomus session start");
    const folders = [".ai", ".git/majordomus"];
    for (const folder of folders) cpSync(repo.path(folder), repo.path(`../saved/${folder}`), { recursive: true });
    const ledger = repo.read(LEDGER);
    const stored = async () =>
      (await repo.sh(`find ${folders.join(" ")} -type f ! -name '*.tmp' ! -path '*/cache/*' -exec cat {} +`)).stdout;

    let step = 0;
    for (let isHit = true; isHit; ) {
      step++;
      for (const fault of ["kill", "full disk"]) {
        for (const folder of folders) {
          rmSync(repo.path(folder), { recursive: true });
          cpSync(repo.path(`../saved/${folder}`), repo.path(folder), { recursive: true });
        }
        const stopped = await repo.run(command, {
          ...preloading(repo, FAULT, { FAULT: fault, FAULT_AT: `${step}` }),
          input: NOTES,
        });
        isHit = stopped.stderr.includes("fault");
        if (!isHit) break;
        expect(stopped.exit).toBe(fault === "kill" ? null : 12);
        const next = await repo.json(command, { input: NOTES });
        // An answer that was saved before the fault is not given twice.
        expect(command.includes("resolve") ? [0, 15] : [0]).toContain(next.exit);
        expect(next.warning.filter((subject) => !subject.startsWith(LEDGER))).toEqual([]);
        expect(repo.read(LEDGER).startsWith(ledger)).toBe(true);
        const state = await stored();
        for (const text of [`id: ${id}`, '"text":"why"', WRITERS[command]]) expect(state).toContain(text);
      }
    }
    expect(step).toBeGreaterThan(1);
  },
);
