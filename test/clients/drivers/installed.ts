import { join } from "node:path";
import { PROJECT } from "../../support/sandbox.ts";

/** Where scripts/test-clients.js installs the clients. One on PATH is never run: it may be any release. */
export const INSTALLED = join(PROJECT, ".tools/clients");
export const installed = (path) => join(INSTALLED, "node_modules", path);

export const PLATFORM = `linux-${process.arch}`;
export const KEY = "not-a-real-key";
