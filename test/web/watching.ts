import { chromium } from "playwright-core";
import { afterAll, onTestFinished } from "vitest";
import { findProgram, testWith } from "../support/programs.ts";
import { serving } from "./serving.ts";

export const test = testWith("chromium");

const OFFLINE = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

let browser = null;
afterAll(() => browser?.close());

/** Opens the page of a new server. `faults` gathers its errors, and its requests to anywhere else. */
export async function watching(repo, width = 1280) {
  browser ??= await chromium.launch({ executablePath: findProgram("chromium"), args: OFFLINE });
  const server = await serving(repo);
  const page = await browser.newPage({ viewport: { width, height: 720 } });
  onTestFinished(() => page.close());
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(server.url) || faults.push(request.url()));
  await page.goto(server.url);
  await page.getByRole("main").waitFor();
  return { page, server, faults };
}
