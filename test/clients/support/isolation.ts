import { networkInterfaces } from "node:os";

/** A client that could reach its maker might update itself, report usage, or ask a real model. */
export default function requireIsolation() {
  const interfaces = Object.keys(networkInterfaces()).join(", ");
  if (interfaces !== "lo") {
    throw new Error(`the clients run only where there is loopback alone, not ${interfaces}; use npm run test:clients`);
  }
}
