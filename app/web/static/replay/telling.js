// The monologue, with its questions, answers and reply, as far as the timeline has got.
import { element } from "../dom.js";
import { Monologue } from "../story/monologue.js";
import { reply } from "../story/reply.js";

export class Telling {
  #holder;
  #events;
  #outcome;
  #told = Infinity;
  #monologue;
  #question;

  /** `outcome` is the trace's own, which is all there is if it never finished. */
  constructor(holder, events, outcome) {
    [this.#holder, this.#events, this.#outcome] = [holder, events, outcome];
  }

  tell(count) {
    if (count === this.#told) return;
    if (count < this.#told) {
      [this.#monologue, this.#told] = [new Monologue(), 0];
      this.#holder.replaceChildren(this.#monologue.node);
    }
    for (const event of this.#events.slice(this.#told, count)) this.#add(event);
    this.#told = count;
    if (count === this.#events.length && this.#events.at(-1).type !== "finished") {
      this.#monologue.settle();
      this.#aside(reply(this.#outcome));
    }
    this.#holder.parentNode.scrollTo(0, this.#holder.parentNode.scrollHeight);
  }

  #add(event) {
    this.#monologue.add(event);
    if (event.type === "asked") {
      this.#question = event;
      this.#aside(reply("needs_answer", event.text));
    }
    if (event.type === "answered") this.#aside(element("p.answer", {}, this.#question?.labels[this.#question.options.indexOf(event.answer)] ?? event.answer));
    if (event.type === "finished" && event.result.outcome !== "needs_answer") this.#aside(reply(event.result.outcome, event.result.reply));
  }

  #aside(node) {
    this.#monologue.node.append(element("li.aside", {}, node));
  }
}
