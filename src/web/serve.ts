// The door of `ui`: a read-only page of the picture, on this machine.

import type { AddressInfo } from "node:net";
import { createAdaptorServer } from "@hono/node-server";
import { attempt, errorCode, errorMessage, misuse, unmeasured } from "../core/problem.ts";
import { ok, type Report, report } from "../core/report.ts";
import { quoted } from "../core/text.ts";
import type { Repository } from "../git/repository.ts";
import { appOf } from "./app.ts";
import { Feed } from "./feed.ts";

const LOOPBACK = "127.0.0.1";

interface ServerChoice {
  port?: string | undefined;
  base?: string | undefined;
}

/** Starts the page's server, and reports its address. It then serves until the process is ended. */
export function serve(repo: Repository, choice: ServerChoice): Promise<Report> {
  // This door is built apart, so the command line would not know its problems for what they are.
  return attempt(() => listen(repo, choice));
}

async function listen(repo: Repository, { port = "0", base }: ServerChoice): Promise<Report> {
  if (!/^\d{1,5}$/.test(port) || Number(port) > 65_535) {
    throw misuse(
      "--port",
      `${quoted(port)} is not a port`,
      "give a number up to 65535, or leave it out for a free one",
    );
  }
  // The checkout that it was started in may be removed while it runs.
  process.chdir(repo.commonDir);
  const server = createAdaptorServer({ fetch: appOf(new Feed(repo, base)).fetch });
  try {
    await new Promise<void>((resolve, reject) => server.once("error", reject).listen(Number(port), LOOPBACK, resolve));
  } catch (error) {
    const message =
      errorCode(error) === "EADDRINUSE" ? "is already in use" : `cannot be opened: ${errorMessage(error)}`;
    throw unmeasured("ui", `port ${port}`, message, "choose another with --port, or leave it out for a free one");
  }
  const address = server.address() as AddressInfo;
  const url = `http://${LOOPBACK}:${address.port}/`;
  return report([ok("ui", url, "is live and read-only; Ctrl-C stops it")], { url, port: address.port });
}
