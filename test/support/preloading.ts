/** The options that load `script` into the command. */
export function preloading(checkout, script, env = {}) {
  checkout.write({ "../preload.cjs": script });
  return { env: { NODE_OPTIONS: `--require "${checkout.path("../preload.cjs")}"`, ...env } };
}

/** Loaded into the command, it stands for a sandbox that mounts the git directory read-only. Modes do not stop root. */
export const READ_ONLY = `
const fs = require("node:fs");
const opensToWrite = (flags = "r") => (typeof flags === "number" ? (flags & 3) !== 0 : flags !== "r");
const { accessSync } = fs;
fs.accessSync = (path, mode) =>
  mode === fs.constants.W_OK && (path + "/").includes("/.git/") ? fs.mkdirSync(path + "/") : accessSync(path, mode);
for (const name of ["mkdir", "writeFile", "appendFile", "rename", "link", "unlink", "utimes", "rm", "open"]) {
  const guarded = (real) => (path, ...rest) => {
    const isWrite = name !== "open" || opensToWrite(rest[0]);
    const target = name === "rename" || name === "link" ? rest[0] : path;
    if (!isWrite || !String(target).includes("/.git/")) return real(path, ...rest);
    throw Object.assign(new Error("read-only file system"), { code: "EROFS", syscall: name });
  };
  fs[name + "Sync"] = guarded(fs[name + "Sync"]);
  const later = guarded(fs.promises[name]);
  fs.promises[name] = async (...given) => later(...given);
}`;
