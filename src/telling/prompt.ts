// On a prompt: is someone on this already? Only its issue references are kept, and no word of it leaves this process.

import type { Fact } from "../core/fact.ts";
import { LIMITS } from "../core/limits.ts";
import { failingOpen } from "../guards/write/mode.ts";
import { hasLead } from "../similar/leads.ts";
import { withoutIssues } from "../similar/text/issues.ts";
import { wordsOfTitle } from "../similar/traits.ts";
import { attemptsAt } from "../tasks/task/attempts.ts";
import { companyFacts } from "./company.ts";
import { issueFacts, keepIssuesOf } from "./issues.ts";
import { sameWorkFacts } from "./standing.ts";
import type { Visit } from "./visit.ts";
import { isDear, keepWatch } from "./watch.ts";

const MOST_SENTENCES = 12;

export const onPrompt = (visit: Visit, prompt: string): Promise<Fact[]> =>
  failingOpen(async () => {
    // A prompt says what it wants first. What follows is often a pasted log.
    const text = prompt.slice(0, LIMITS.note);
    const [clone, view] = await Promise.all([visit.clone(), visit.view()]);
    // Kept before the others' are read, so that of two at once at least one hears of the other.
    const issues = keepIssuesOf(text, visit, clone);
    const sentences = [...issues, ...tellingSentences(withoutIssues(text))];
    const isWorthALook = view && sentences.length > 0 && (!isDear(clone) || (await hasLead(view, sentences)));
    const [sameWork, meetings] = await Promise.all([
      isWorthALook ? sameWorkFacts(view, { text, sentences, caller: { agent: visit.session } }) : [],
      isDear(clone) ? companyFacts(visit, clone) : keepWatch(visit),
    ]);
    return [...issueFacts(visit, clone), ...attemptsAt(clone.repo, sentences), ...sameWork, ...meetings];
  });

/** "Go on" and "yes, run the tests" name no work. */
const tellingSentences = (text: string): string[] =>
  text
    .split(/[.!?。]\s|\n/)
    .filter((sentence) => wordsOfTitle(sentence).length > 1)
    .slice(0, MOST_SENTENCES);
