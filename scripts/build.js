import { createHash } from "node:crypto";
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { recordCodeCaches } from "./code-cache.js";
import { noticesFor } from "./notices.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = join(root, "dist");

/** Each door is one file, so that none carries the libraries that only another uses. */
const DOORS = { cli: "cli/main.ts", hook: "hooks/main.ts", mcp: "mcp/main.ts" };

/** Only `ui` needs a web server, so the command line loads that from a file of its own. */
const serverApart = {
  name: "server apart",
  setup: (bundler) =>
    bundler.onResolve({ filter: /\.\.\/web\/serve\.ts$/ }, () => ({ path: "./ui.cjs", external: true })),
};

/** The cache's tables are named by this, so that no build reads what another computed. */
function digestOfSources() {
  const files = readdirSync(join(root, "src"), { recursive: true }).filter((file) => file.endsWith(".ts"));
  const hash = createHash("sha256").update(readFileSync(join(root, "package.json")));
  for (const file of files.sort()) hash.update(readFileSync(join(root, "src", file)));
  return hash.digest("hex").slice(0, 12);
}

async function bundleProgram() {
  const { metafile, outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: Object.entries({ bin: "bin.ts", ui: "web/serve.ts", ...DOORS }).map(([out, source]) => ({
      in: `src/${source}`,
      out,
    })),
    outdir: dist,
    outExtension: { ".js": ".cjs" },
    plugins: [serverApart],
    supported: { "dynamic-import": false },
    bundle: true,
    minify: true,
    // Node starts CommonJS several milliseconds sooner than an ES module.
    format: "cjs",
    platform: "node",
    target: "node20",
    mainFields: ["module", "main"],
    // Its build for Node is CommonJS, which cannot be trimmed to what is used.
    alias: { yaml: "./node_modules/yaml/browser/index.js" },
    define: { "import.meta.dirname": "__dirname", "process.env.MAJORDOMUS_BUILD": JSON.stringify(digestOfSources()) },
    metafile: true,
    write: false,
  });
  // esbuild leaves a regular expression as it is, and one letter outside ASCII doubles the size of the source in memory.
  const escaped = (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  for (const { path, text } of outputFiles) writeFileSync(path, text.replace(/[\u0080-\uffff]/g, escaped));
  return metafile;
}

/** The page that `ui` serves. */
async function bundlePage() {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: ["index.html", "icon.svg", "main.tsx", "style.css"].map((file) => `src/web/page/${file}`),
    outdir: join(dist, "page"),
    loader: { ".html": "copy", ".svg": "copy" },
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2023",
    metafile: true,
  });
  return metafile;
}

rmSync(dist, { recursive: true, force: true });
mkdirSync(dist);
const metafiles = await Promise.all([bundleProgram(), bundlePage()]);
recordCodeCaches(dist, Object.keys(DOORS));
chmodSync(join(dist, "bin.cjs"), 0o755);
writeFileSync(join(dist, "THIRD-PARTY-NOTICES.txt"), noticesFor(root, metafiles));
