/** Every string in a piece of a request, so that assertions need not know its protocol. */
const strings = (value) =>
  typeof value === "string" ? [value] : value && typeof value === "object" ? Object.values(value).flatMap(strings) : [];

export const textOf = (value) => strings(value).join("\n");

/**
 * One agent's script, and what its model heard. The script names its steps, in order. A step is a move, a list of steps,
 * or a function, which runs when its turn comes, gets the text of the request, and may return a step.
 */
export class Conversation {
  /** All of the first request: instructions, tools and prompt. */
  opening = "";
  #pending;
  #answers = new Map();
  #last;

  constructor(script) {
    this.#pending = Object.entries(script);
  }

  /** The names of the steps that the client never asked for. */
  get unplayed() {
    return [...new Set(this.#pending.map(([name]) => name))];
  }

  /** What the model was told in answer to the steps with these names; with no name, to any step. */
  after(...names) {
    return (names.length > 0 ? names : [...this.#answers.keys()])
      .map((name) => {
        if (!this.#answers.has(name)) throw new Error(`the model got no answer to the step "${name}"`);
        return this.#answers.get(name).join("\n");
      })
      .join("\n");
  }

  async nextMove(protocol, body) {
    const turns = protocol.turns(body);
    this.opening ||= textOf(body);
    if (this.#last) {
      const { name, length } = this.#last;
      const answer = textOf(turns.slice(length).filter((turn) => !protocol.isOwn(turn)));
      this.#answers.set(name, [...(this.#answers.get(name) ?? []), answer]);
      this.#last = undefined;
    }
    while (this.#pending.length > 0) {
      const [name, step] = this.#pending.shift();
      if (typeof step === "function") this.#pending.unshift([name, await step(textOf(body))]);
      else if (Array.isArray(step)) this.#pending.unshift(...step.map((part) => [name, part]));
      else if (step) {
        this.#last = { name, length: turns.length };
        return step;
      }
    }
    return "done";
  }
}
