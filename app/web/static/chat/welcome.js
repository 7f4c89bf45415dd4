// The top of the chat: a greeting, and requests that suit the table.
import { element } from "../dom.js";
import { icon } from "../icons.js";
import { language, words } from "../words.js";

export class Welcome {
  #act;
  #list = element("div.starters");
  node = element("section.welcome", {}, element("h2", {}, words("chat.hello")), element("p", {}, words("chat.pitch")), this.#list);

  constructor(act) {
    this.#act = act;
  }

  draw({ starters }) {
    if (this.#list.textContent === starters[language].join("")) return;
    const starter = (text) => element("button.button.starter", { onclick: () => this.#act("say", { text, label: text }) }, text, icon("arrow"));
    this.#list.replaceChildren(...starters[language].map(starter));
  }
}
