import { readFileSync } from "node:fs";
import { ifPossible } from "../core/problem.ts";
import { run } from "./process.ts";

interface Process {
  parent: number;
  words: string[];
}

/** The command lines of the processes that led to this one, its parent first, as far as the system tells. */
export async function* ancestors(): AsyncGenerator<string[]> {
  for (let id = process.ppid; id > 0; ) {
    const found = ifPossible(() => fromProc(id)) ?? (await fromPs(id));
    if (!found) return;
    yield found.words;
    id = found.parent;
  }
}

/** A small container has no `ps`. */
const fromProc = (id: number): Process => ({
  parent: Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1]),
  words: readFileSync(`/proc/${id}/cmdline`, "utf8").split("\0"),
});

async function fromPs(id: number): Promise<Process | undefined> {
  const { code, stdout } = await run("ps", ["-ww", "-o", "ppid=", "-o", "args=", "-p", String(id)], { cwd: "/" });
  const [parent, ...words] = stdout.toString().trim().split(/\s+/);
  return code === 0 ? { parent: Number(parent), words } : undefined;
}
