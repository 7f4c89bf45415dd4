// The form that goes on from a node with something changed, and then opens the new trace.
import { words } from "../words.js";

export class Fork {
  #form;
  #visit;

  constructor(form, model) {
    this.#form = form;
    form.elements.model.placeholder = model ?? "";
    form.onsubmit = (submit) => {
      submit.preventDefault();
      this.#run();
    };
  }

  offer(visit) {
    this.#visit = visit;
    const written = visit.events.findLast((event) => event.type === "wrote");
    this.#form.elements.program.defaultValue = written?.program ?? visit.input.program;
    this.#form.reset();
  }

  async #run() {
    const [button, output] = ["button", "output"].map((tag) => this.#form.querySelector(tag));
    const changed = [...this.#form.elements].filter((field) => field.name && field.value !== field.defaultValue);
    const body = JSON.stringify({ visit: this.#visit.number, ...Object.fromEntries(changed.map(({ name, value }) => [name, value])) });
    [button.disabled, output.textContent] = [true, words("replay.forking")];
    const { trace, error } = await fetch(`${location.pathname}/fork`, { method: "POST", headers: { "Content-Type": "application/json" }, body })
      .then((response) => response.json())
      .catch((fault) => ({ error: fault.message }));
    [button.disabled, output.textContent] = [false, error ?? ""];
    if (trace) location.assign(`/replay/${trace}`);
  }
}
