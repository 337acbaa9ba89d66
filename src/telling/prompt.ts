// On a prompt: is someone on this already? Only its issue references are kept, and no word of it leaves this process.

import { assign } from "../board/assignments.ts";
import type { Fact } from "../core/fact.ts";
import { LIMITS } from "../core/limits.ts";
import { failingOpen } from "../guards/write/mode.ts";
import { issuesIn } from "../similar/text/issues.ts";
import { wordsOfTitle } from "../similar/traits.ts";
import { issueFacts } from "./company.ts";
import { sameWorkFacts } from "./standing.ts";
import type { Visit } from "./visit.ts";
import { keepWatch } from "./watch.ts";

export const onPrompt = (visit: Visit, prompt: string): Promise<Fact[]> =>
  failingOpen(async () => {
    // A prompt says what it wants first. What follows is often a pasted log.
    const text = prompt.slice(0, LIMITS.note).trim();
    const issues = issuesIn(text);
    // "go on" and "yes, run the tests" name no work.
    if (issues.length === 0 && wordsOfTitle(text).length < 2) return keepWatch(visit, { isBusy: true });
    const [clone, view] = await Promise.all([visit.clone(), visit.view()]);
    // Kept before the others' are read, so that of two at once at least one hears of the other.
    if (visit.agent === visit.session && clone.policy.guard.similar !== "off")
      assign(visit.checkout, visit.agent, issues);
    const [sameWork, meetings] = await Promise.all([
      view ? sameWorkFacts(view, { text, caller: { agent: visit.agent } }) : [],
      keepWatch(visit, { isBusy: true }),
    ]);
    return [...issueFacts(visit, clone), ...sameWork, ...meetings];
  });
