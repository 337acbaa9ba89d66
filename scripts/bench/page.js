// How soon does `ui` send a change, and what does it cost while there is none?
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { median } from "./measure.js";
import { adopt, fleetIn } from "./scenes.js";
import { BIN, ENV } from "./workspace.js";

export const SLOWEST_CHANGE = 3000;
const CHECKOUTS = 30;
const IDLE = 300_000;

/** Of a process and the children that it has waited for, in milliseconds. Only Linux says. */
function cpuTimeOf(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return fields.slice(11, 15).reduce((sum, ticks) => sum + ticks * 10, 0);
}

export async function measurePage(repo, runs) {
  const places = adopt(repo, 20);
  const fleet = fleetIn(repo, places, CHECKOUTS - 1);
  const server = spawn(process.execPath, [BIN, "ui", "--json"], { cwd: repo.root, env: ENV });
  try {
    const { url } = JSON.parse(await once(server.stdout, "data")).data;
    const input = Readable.fromWeb((await fetch(`${url}events?beat`)).body);
    const lines = createInterface({ input }).on("error", () => {});
    let picture;
    lines.on("line", (line) => {
      if (line.startsWith("data: {")) ({ picture } = JSON.parse(line.slice("data: ".length)));
    });
    const until = async (isShown) => {
      while (!isShown()) await once(lines, "line", { signal: AbortSignal.timeout(60_000) });
    };
    await until(() => picture);
    await sleep(10_000);

    const edit = (checkout, index) => checkout.write({ [`${places.folderAt(index)}/new-${index}.ts`]: "// new\n" });
    const changes = {
      "a new file": [edit, "uncommitted"],
      "a commit": [(checkout) => checkout.commit(), "ahead"],
      "an announcement": [(checkout, index) => checkout.majordomus("announce", `job ${index}`), "intents"],
      "a new file, while five others write": [edit, "uncommitted", fleet.slice(-5)],
    };
    const rows = [];
    for (const [name, [change, key, busy = []]] of Object.entries(changes)) {
      const writing = setInterval(() => {
        for (const each of busy) each.write({ "busy.ts": `// ${Date.now()}\n` });
      }, 200);
      const times = [];
      for (let round = 0; round < runs; round++) {
        const checkout = fleet[round % (fleet.length - 5)];
        const shown = () => JSON.stringify(picture.checkouts.find(({ path }) => path === checkout.root)[key]);
        const before = shown();
        // So that changes fall on every moment of the server's round.
        await sleep(2000 + round * 370);
        change(checkout, rows.length * runs + round);
        const started = performance.now();
        await until(() => shown() !== before);
        times.push(performance.now() - started);
      }
      clearInterval(writing);
      rows.push({ name, median: median(times), slowest: Math.max(...times) });
    }

    if (process.platform !== "linux") return { rows };
    await sleep(10_000);
    const before = cpuTimeOf(server.pid);
    await sleep(IDLE);
    return { rows, idle: { share: (cpuTimeOf(server.pid) - before) / IDLE, over: IDLE } };
  } finally {
    server.kill();
  }
}
