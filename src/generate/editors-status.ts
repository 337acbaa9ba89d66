import { PRODUCTS, TOOLS, type Tool } from "../core/products.ts";
import { asWarning, type Report, report } from "../core/report.ts";
import { listed } from "../core/text.ts";
import { requireCheckout } from "../git/repository.ts";
import type { Project } from "../project/project.ts";
import { ADAPTERS } from "./adapters/all.ts";
import { compare } from "./compare.ts";
import { workingFiles } from "./files.ts";
import { isPlannable } from "./locations.ts";
import { type Survey, survey } from "./survey.ts";

const KEY_EXPLAINED =
  "A key is the SHA-256 of the projection's version, the kind of document, and its inputs' paths and hashes in path order.";

/** What each product supports, how each generated file stands, and what the products in use make of hand-written ones. */
export async function editorsStatus({ repo, policy }: Project): Promise<Report> {
  requireCheckout(repo);
  const disk = workingFiles(repo);
  const facts = await survey(disk, policy.tools);
  const inUse = TOOLS.filter((tool) => policy.tools.includes(tool));
  const remarks = await Promise.all(inUse.map((tool) => ADAPTERS[tool].inspect?.(disk) ?? []));
  const products = TOOLS.map((tool) => productOf(tool, inUse.includes(tool)));
  const files = filesOf(facts, inUse);
  const findings = [...facts.unknown, ...facts.findings, ...remarks.flat()].map(asWarning);
  return { ...report(findings, { products, files, key: KEY_EXPLAINED }), body: bodyOf(products, files) };
}

function productOf(id: Tool, enabled: boolean) {
  const { checkedAgainst, capabilities } = ADAPTERS[id];
  return {
    id,
    title: PRODUCTS[id].title,
    enabled,
    checked_against: checkedAgainst,
    capabilities: Object.entries(capabilities).map(([capability, { support, evidence, instead }]) => ({
      capability,
      support,
      evidence,
      instead: instead ?? null,
    })),
  };
}

function filesOf(facts: Survey, tools: Tool[]) {
  const planned = new Map(facts.plan.map((file) => [file.path, file]));
  const unjudged = facts.unknown.length > 0 ? tools.flatMap((tool) => ADAPTERS[tool].taskList?.path ?? []) : [];
  return [
    ...compare(facts).filter(({ path, state }) => isPlannable(path) || state !== "current"),
    ...unjudged.map((path) => ({ path, state: "unknown", reason: undefined })),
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
