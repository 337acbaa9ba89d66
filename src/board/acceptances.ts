import * as z from "zod/mini";
import { branchMarkSchema } from "../git/lineage.ts";
import type { Repository } from "../git/repository.ts";
import { nameFor } from "../system/digest.ts";
import { type Parsed, readRecords, serialized, timeSchema } from "../system/records.ts";
import { replaceFile } from "../system/write.ts";
import { boardPath } from "./folders.ts";

/** Tells a branch, or a detached checkout, from a later one of its name. The base needs none. */
const markSchema = () => z.extend(branchMarkSchema(), { checkout_id: z.optional(z.string()) });
export type Mark = Parsed<typeof markSchema>;

const acceptanceSchema = () =>
  z.object({
    version: z.literal(1),
    holder: z.string(),
    /** The branch (or detached checkout) and path that it is for. Both null: all that the holder has, for everyone. */
    owner: z.nullable(z.string()),
    path: z.nullable(z.string()),
    holder_mark: z.optional(markSchema()),
    owner_mark: z.optional(markSchema()),
    why: z.string(),
    accepted_at: timeSchema(),
  });
export type Acceptance = Parsed<typeof acceptanceSchema>;

export const readAcceptances = (repo: Repository) => readRecords(boardPath(repo, "accepted"), acceptanceSchema);

export async function recordAcceptance(repo: Repository, acceptance: Acceptance): Promise<void> {
  const { holder, owner, path, holder_mark, owner_mark } = acceptance;
  // One of the same names may be for branches that have been renamed since.
  const births = [holder_mark, owner_mark].map((mark) => mark?.checkout_id ?? mark?.born ?? "");
  const name = nameFor(holder, owner ?? "", path ?? "", ...births);
  replaceFile(boardPath(repo, "accepted", `${name}.json`), serialized(acceptance));
}
