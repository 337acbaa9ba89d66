import { entryOf } from "../core/collections.ts";
import { type CommandGroup, summaryOfFamily, wordsOf } from "./command.ts";
import { GLOBAL_OPTIONS } from "./global-flags.ts";

export interface Word {
  text: string;
  help: string;
}

/** What may be typed at one point of a command line. */
export interface Offer {
  /** The words that lead there: "majordomus adr", or "majordomus adr new --title" for a flag's value. */
  after: string;
  words: Word[];
  flags: Word[];
  takesFiles: boolean;
}

const HELP = { "--help": "show help and examples" };

/** Every point of every command line in a catalogue. */
export function offersOf(catalogue: CommandGroup[]): Offer[] {
  const offers = new Map<string, Offer>();
  const offerAt = (after: string, options: Record<string, string> = {}, usage = "") =>
    entryOf(offers, after, () => {
      const flags = Object.entries({ ...options, ...GLOBAL_OPTIONS, ...HELP }).map(([flag, help]) => {
        const text = /--[\w-]+/.exec(flag)?.[0] ?? flag;
        if (flag.includes("<"))
          offers.set(`${after} ${text}`, { after: `${after} ${text}`, flags: [], ...valuesIn(flag) });
        return { text, help };
      });
      return { after, flags, ...valuesIn(usage) };
    });

  const root = offerAt("majordomus", { "--version": "show the version" });
  const commands = catalogue.flatMap((group) => group.commands);
  for (const command of commands) {
    const [first = "", second] = wordsOf(command);
    const family = commands.filter((other) => wordsOf(other)[0] === first);
    const help = second ? summaryOfFamily(family) : command.summary;
    if (!root.words.some(({ text }) => text === first)) root.words.push({ text: first, help });
    if (second) offerAt(`majordomus ${first}`).words.push({ text: second, help: command.summary });
    offerAt(["majordomus", ...wordsOf(command)].join(" "), command.options, command.usage);
  }
  return [...offers.values()];
}

/** `<a|b>` is a choice, and any other placeholder may be a file. */
function valuesIn(usage: string): Pick<Offer, "words" | "takesFiles"> {
  const placeholders = [...usage.matchAll(/[<[]([^>\]]+)/g)].map(([, name = ""]) => name.replace("...", "").split("|"));
  return {
    words: placeholders.flatMap((names) => (names.length > 1 ? names.map((text) => ({ text, help: "" })) : [])),
    takesFiles: placeholders.some((names) => names.length === 1),
  };
}
