import { join } from "node:path";
import { unique } from "../core/collections.ts";
import type { Report } from "../core/report.ts";
import type { Repository } from "../git/repository.ts";
import { indexTree } from "../git/trees.ts";
import type { CheckoutLocation } from "../git/whereabouts.ts";
import { LAYER } from "../layer/layout.ts";
import { type Policy, readPolicy } from "../layer/policy.ts";
import { exists } from "../system/read.ts";
import { workingTree } from "../system/working-tree.ts";

/** What every feature starts from: a repository, seen from one checkout, and its policy. */
export interface Project {
  repo: Repository;
  policy: Policy;
}

export const mayBeSparse = ({ gitDir }: CheckoutLocation): boolean => exists(join(gitDir, "info/sparse-checkout"));

/** Whether a sparse checkout may have left the layer off the disk. */
export const mayLackLayer = (checkout: CheckoutLocation): boolean =>
  !exists(join(checkout.root, LAYER.policy)) && mayBeSparse(checkout);

export const policyOfCheckout = async (checkout: CheckoutLocation): Promise<Policy> =>
  readPolicy(checkout, mayLackLayer(checkout) ? indexTree(checkout) : workingTree(checkout.root));

export const openProject = async (repo: Repository): Promise<Project> => ({
  repo,
  policy: await policyOfCheckout(repo),
});

/** Runs a feature for a door, and adds what the policy warned of. */
export async function inProject(repo: Repository, feature: (project: Project) => Promise<Report>): Promise<Report> {
  const project = await openProject(repo);
  const result = await feature(project);
  return { ...result, findings: unique([...project.policy.warnings, ...result.findings]) };
}
