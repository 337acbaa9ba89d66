import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { streamSSE } from "hono/streaming";
import { LIMITS, shownSize } from "../core/limits.ts";
import { errorMessage } from "../core/problem.ts";
import { readBlob } from "../git/objects.ts";
import type { Repository } from "../git/repository.ts";
import type { FileSide } from "../status/picture.ts";
import { decode, entryAt, readBytes, realPath } from "../system/read.ts";
import type { Feed } from "./feed.ts";
import { BEAT, type SideText, sideKey } from "./protocol.ts";

const ASSETS = [
  ["/", "index.html", "text/html"],
  ["/main.js", "main.js", "text/javascript"],
  ["/style.css", "style.css", "text/css"],
  ["/icon.svg", "icon.svg", "image/svg+xml"],
] as const;

/** Any other name may be a web site's own, pointed at this machine to read the page from its scripts. */
const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

const [NONE, SELF] = [["'none'"], ["'self'"]];

export function appOf(feed: Feed): Hono {
  const app = new Hono();
  app.use(
    secureHeaders({
      strictTransportSecurity: false,
      contentSecurityPolicy: {
        defaultSrc: NONE,
        scriptSrc: SELF,
        styleSrc: SELF,
        imgSrc: SELF,
        connectSrc: SELF,
        baseUri: NONE,
        formAction: NONE,
        frameAncestors: NONE,
      },
    }),
  );
  app.use(async (c, next) => {
    c.header("Cache-Control", "no-store");
    if (!LOOPBACK_HOST.test(c.req.header("Host") ?? "")) return c.text("this page answers only to localhost", 403);
    if (c.req.method !== "GET") return c.text("this page is read-only", 405, { Allow: "GET" });
    return next();
  });
  app.onError((error, c) => c.json({ note: `Could not be read: ${errorMessage(error)}` }, 500));

  for (const [route, file, type] of ASSETS) {
    const text = readFileSync(join(import.meta.dirname, "page", file), "utf8");
    app.get(route, (c) => c.body(text, 200, { "Content-Type": `${type}; charset=utf-8` }));
  }
  app.get("/events", (c) =>
    streamSSE(c, async (stream) => {
      const stop = feed.watch((data) => void stream.writeSSE({ data, retry: 1000 }));
      const beat = () => void stream.writeSSE({ event: "beat", data: feed.beat });
      const beating = c.req.query("beat") === undefined ? undefined : setInterval(beat, BEAT);
      await new Promise<void>((resolve) => stream.onAbort(resolve));
      clearInterval(beating);
      stop();
    }),
  );
  // The request only picks one of the sides that the picture names. No part of it reaches the disk or git.
  app.get("/side", async (c) => {
    const sides = feed.picture?.concerns.flatMap(({ files }) => files.flatMap((file) => file.sides));
    const wanted = c.req.query("key");
    const side = sides?.find((each) => sideKey(each) === wanted);
    return side ? c.json(await readSide(feed.repo, side)) : c.json({ note: "No longer contested." }, 404);
  });
  return app;
}

/** What one side has in a contested file, or why that is not shown. */
async function readSide(repo: Repository, { checkout, path, object }: FileSide): Promise<SideText> {
  const content = checkout
    ? onDisk(join(checkout, path))
    : object
      ? await readBlob(repo, object, LIMITS.compared)
      : undefined;
  if (content === undefined) return { note: "This side has deleted the file, or never had it." };
  if (content === "too large") return { note: `Larger than ${shownSize(LIMITS.compared)}, so not shown.` };
  if (content === "not fetched") return { note: "Its content is not in this clone." };
  if (content === "link") return { note: "A symbolic link, which is not followed." };
  if (content.includes(0)) return { note: `A binary file of ${content.length} bytes.` };
  return { text: decode(content), bytes: content.toString("latin1") };
}

function onDisk(file: string): Buffer | "too large" | "link" | undefined {
  const entry = entryAt(file);
  // A checkout's root is a real path, so any difference is a link on the way.
  if (entry?.isSymbolicLink() || realPath(file) !== file) return "link";
  if (!entry?.isFile()) return undefined;
  return entry.size > LIMITS.compared ? "too large" : readBytes(file, LIMITS.compared);
}
