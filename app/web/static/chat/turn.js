// One turn of the chat: the monologue, which folds away, and then the reply.
import { element } from "../dom.js";
import { icon } from "../icons.js";
import { Monologue } from "../story/monologue.js";
import { reply } from "../story/reply.js";
import { words } from "../words.js";

export class Turn {
  #act;
  #monologue;
  #told = 0;
  #heading = element("summary");
  #story;
  #ending = element("div", { "aria-live": "polite" });

  /** `act(name, payload)` calls one of the chat's actions. */
  constructor(act) {
    this.#act = act;
    this.#monologue = new Monologue((program) => act("run", { program }));
    this.#story = element("details.story", { open: true }, this.#heading, this.#monologue.node);
    this.node = element("article.turn", {}, this.#story, this.#ending);
  }

  draw(turn) {
    for (const event of turn.events.slice(this.#told)) this.#monologue.add(event);
    this.#told = turn.events.length;
    this.#monologue.draft(!turn.over && turn.events.at(-1)?.type === "prompted" ? turn.draft : null);
    if (!turn.over) return this.#head("busy", words(this.#told ? "story.working" : "story.waiting"));

    const state = `${turn.asking} ${turn.latest}`;
    if (this.node.dataset.state === state) return;
    this.node.dataset.state = state;
    const result = turn.events.at(-1)?.result;
    const { setbacks } = this.#monologue;
    const trouble = setbacks && words(setbacks > 1 ? "story.retries" : "story.retry", { n: setbacks });
    this.#monologue.settle();
    this.#head("over", [words("story.done"), trouble].filter(Boolean).join(" · "));
    this.#story.open &&= turn.latest;
    this.#story.hidden = !this.#monologue.node.hasChildNodes();
    this.#ending.replaceChildren(this.#reply(turn, result));
  }

  #head(state, text) {
    if (this.#heading.textContent === text) return;
    this.#heading.className = state;
    this.#heading.replaceChildren(element("span.mark", {}, state === "over" && icon("chevron")), text);
  }

  #reply(turn, result) {
    const trace = result?.trace ?? turn.events.find((event) => event.trace)?.trace;
    const link = trace && element("a.button.quiet.replay", { href: `/replay/${trace}`, target: "_blank" }, icon("play"), words("story.replay"));
    if (turn.error) return reply("failed", turn.error, link);
    if (!result) return reply(turn.events.length ? "interrupted" : "stopped", "", link);
    const asked = turn.asking && turn.events.findLast((event) => event.type === "asked");
    return reply(result.outcome, result.reply, asked && this.#choices(asked), link);
  }

  #choices({ options, labels }) {
    const buttons = options.map((text, index) => {
      const point = (name) => () => parent.dispatchEvent(new CustomEvent("point", { detail: name }));
      const onclick = () => this.#act("say", { text, label: labels[index] });
      const handlers = { onclick, onpointerenter: point(text), onfocus: point(text), onpointerleave: point(null), onblur: point(null) };
      return element("button.button.choice", handlers, labels[index]);
    });
    return element("div.buttons", {}, buttons, options.length > 0 && element("small", {}, words("story.or_type")));
  }
}
