// How a request ended.
import { element } from "../dom.js";
import { words } from "../words.js";

export function reply(outcome, text, ...extras) {
  return element("section.reply", { "data-outcome": outcome },
    element("strong.outcome", {}, words(`outcome.${outcome}`)),
    text && element("p", {}, text),
    extras,
  );
}
