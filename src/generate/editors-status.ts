import { parse } from "jsonc-parser";
import type { ClientFiles } from "../clients/client.ts";
import { CLIENTS, TOOLS, type Tool } from "../clients/clients.ts";
import { asWarning, type Report, report } from "../core/report.ts";
import { listed } from "../core/text.ts";
import { absolutePath, type Repository, requireCheckout } from "../git/repository.ts";
import type { Project } from "../project/project.ts";
import { readText } from "../system/read.ts";
import { compare } from "./compare.ts";
import { type Files, workingFiles } from "./files.ts";
import { type FrontMatterOf, withFrontMatter } from "./front-matter.ts";
import { type Inventory, takeInventory } from "./inventory.ts";
import { isPlannable } from "./locations.ts";

const KEY_EXPLAINED =
  "A key is the SHA-256 of the projection's version, the kind of document, and its inputs' paths and hashes in path order.";

/** What each product supports, how each generated file stands, and what the products in use make of hand-written ones. */
export async function editorsStatus({ repo, policy }: Project): Promise<Report> {
  requireCheckout(repo);
  const disk = workingFiles(repo);
  const inventory = await takeInventory(repo, disk, policy.tools);
  const inUse = TOOLS.filter((tool) => policy.tools.includes(tool));
  const remarks = withFrontMatter(repo, (read) =>
    inUse.flatMap((tool) => CLIENTS[tool].reads.inspect?.(forClients(repo, disk, read)) ?? []),
  );
  const products = TOOLS.map((tool) => productOf(tool, inUse.includes(tool)));
  const files = filesOf(inventory, inUse);
  const findings = [...inventory.unknown, ...inventory.findings, ...remarks].map(asWarning);
  return { ...report(findings, { products, files, key: KEY_EXPLAINED }), body: bodyOf(products, files) };
}

function forClients(repo: Repository, disk: Files, read: FrontMatterOf): ClientFiles {
  const textOf = (path: string) => readText(absolutePath(repo, path))?.replaceAll("\r\n", "\n");
  return {
    has: (path) => disk.kindAt(path) !== undefined,
    namesIn: disk.namesIn,
    textOf,
    jsonOf: (path) => parse(textOf(path) ?? ""),
    fieldsOf(path) {
      const text = textOf(path);
      return text === undefined ? undefined : read(text).fields;
    },
  };
}

function productOf(id: Tool, enabled: boolean) {
  const { title, reads } = CLIENTS[id];
  const capabilities = Object.entries(reads.capabilities).map(([capability, facts]) => ({ capability, ...facts }));
  return { id, title, enabled, checked_against: reads.checkedAgainst, capabilities };
}

function filesOf(inventory: Inventory, tools: Tool[]) {
  const planned = new Map(inventory.plan.map((file) => [file.path, file]));
  const uncompared =
    inventory.unknown.length > 0 ? tools.flatMap((tool) => CLIENTS[tool].reads.taskList?.path ?? []) : [];
  return [
    ...compare(inventory).filter(({ path, state }) => isPlannable(path) || state !== "current"),
    ...uncompared.map((path) => ({ path, state: "unknown", reason: undefined })),
  ].map(({ path, state, reason }) => {
    const { kind = null, key = null, inputs = [] } = planned.get(path) ?? {};
    return { path, state, reason: reason ?? null, kind, key, inputs };
  });
}

function bodyOf(products: ReturnType<typeof productOf>[], files: ReturnType<typeof filesOf>): string {
  const sections = products
    .filter(({ enabled }) => enabled)
    .map(({ title, checked_against, capabilities }) => [
      `${title} (checked against ${checked_against})`,
      ...capabilities.flatMap(({ capability, support, evidence, instead }) => [
        `  ${capability.padEnd(14)}${support.padEnd(22)}${evidence}`,
        ...(instead ? [`${" ".repeat(38)}You can: ${instead}`] : []),
      ]),
    ]);
  const others = products.filter(({ enabled }) => !enabled).map(({ id }) => id);
  if (others.length > 0) sections.push([`Not among the policy's tools: ${others.join(", ")}`]);

  const width = Math.max(...files.map(({ path }) => path.length)) + 2;
  const rows = files.map(({ path, state, reason, key, inputs }) => {
    const sources = inputs.length > 0 ? `  from ${listed(inputs.map((input) => input.path))}` : "";
    return `  ${state.padEnd(10)}${path.padEnd(width)}${reason ?? (key ? `key ${key.slice(0, 12)}${sources}` : "")}`.trimEnd();
  });
  return [...sections, ["Files", ...rows], [KEY_EXPLAINED]].map((lines) => lines.join("\n")).join("\n\n");
}
