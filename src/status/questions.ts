import { tolerating } from "../core/problem.ts";
import type { Finding } from "../core/report.ts";
import { quoted } from "../core/text.ts";
import type { Clone } from "../holders/clone.ts";
import { readQuestions } from "../tasks/notes/questions.ts";
import { type CheckoutWork, notedIn } from "./checkouts.ts";
import type { Concern } from "./picture.ts";

const LONGEST_QUESTION = 500;

/** What agents have asked, and nobody has answered. */
export const questionConcerns = (clone: Clone, works: readonly CheckoutWork[], gaps: Finding[]): Concern[] =>
  works.flatMap(({ name, checkout: { root, gitDir }, at }) => {
    const read = gitDir ? tolerating(() => readQuestions({ ...clone.repo, root }), notedIn(gaps, name)) : undefined;
    gaps.push(...(read?.damage ?? []));
    return (read?.questions ?? [])
      .filter(({ answer }) => answer === null)
      .map(({ number, text }) => ({
        kind: "question",
        urgent: true,
        subject: name,
        message: `asks ${quoted(text, LONGEST_QUESTION)}`,
        remedy: `majordomus --repo ${at} question resolve ${number} --answer TEXT`,
        holders: [name],
        files: [],
      }));
  });
