// The inner monologue: a list that grows by an event at a time.
import { element } from "../dom.js";
import { icon } from "../icons.js";
import { words } from "../words.js";
import { highlighted, listing } from "./code.js";

const ICONS = { ok: "check", bad: "close", retry: "reset", moved: "hand", halted: "stop" };
const TOLD_ELSEWHERE = ["started", "asked", "answered", "finished"];

export class Monologue {
  node = element("ol.monologue");
  setbacks = 0;
  #run;
  #steps = [];
  #action = null;
  #draft = element("li.line.wide.draft");

  /** `run(program)`, if given, makes programs editable. */
  constructor(run) {
    this.#run = run;
  }

  add(event) {
    this.#draft.remove();
    if (event.type === "recovering" || (event.type === "acted" && !event.ok)) this.setbacks += 1;
    if (event.type === "acted") this.#action?.remove();
    if (event.type === "finished" || event.type === "stopped") this.settle();
    const isTold = event.text && !TOLD_ELSEWHERE.includes(event.type);
    const told = isTold ? this.#tell(event) : null;
    if (event.type === "acting") this.#action = told;
    if (event.type === "wrote") this.node.append(element("li.line.wide", {}, listing(event.program, this.#run)));
    if (event.type === "planned") this.#plan(event);
    if (event.type === "step_ended") this.#tick(event);
    if (event.result?.outcome === "failed") this.node.querySelectorAll(".said details").forEach((said) => (said.open = false));
  }

  /** What the model has written so far, which is null unless it is writing. */
  draft(text) {
    if (text === null) return this.#draft.remove();
    this.#draft.replaceChildren(highlighted(text));
    this.node.append(this.#draft);
  }

  /** Nothing more is under way. */
  settle() {
    this.node.querySelectorAll(".busy").forEach((busy) => busy.classList.replace("busy", "note"));
  }

  /** A setback that comes again and again is counted on one line. */
  #tell(event) {
    const last = this.node.lastElementChild;
    if (event.ok === false && last?.matches(".bad") && last.textContent === event.text) {
      last.lastChild.dataset.times = Number(last.lastChild.dataset.times ?? 1) + 1;
      return last;
    }
    return this.node.appendChild(event.type === "said" ? quotation(event) : line(mark(event), event.text));
  }

  #plan({ steps, skipped }) {
    this.#steps = steps.map((step) => element("li.task", {}, element("span.box"), element("span", {}, step)));
    this.node.querySelector(".pinned")?.classList.remove("pinned");
    if (steps.length + skipped.length < 2) return;
    const dropped = skipped.map((reason) => element("li.task.skipped", {}, element("span.box", { title: words("story.skipped") }), reason));
    this.node.append(element("li.line.wide.pinned", {}, element("ol.plan", {}, this.#steps, dropped)));
  }

  #tick({ index, ok }) {
    const step = this.#steps[index];
    step?.setAttribute("class", `task ${ok ? "ok" : "bad"}`);
    step?.firstChild.replaceChildren(icon(ok ? "check" : "close"));
  }
}

function mark(event) {
  if ("ok" in event) return event.ok ? "ok" : "bad";
  return { acting: "busy", recovering: "retry", dragged: "moved", stopped: "halted" }[event.type] ?? (event.error ? "bad" : "note");
}

function line(kind, text) {
  return element(`li.line.${kind}`, {}, element("span.mark", {}, ICONS[kind] && icon(ICONS[kind])), element("span", {}, text));
}

function quotation({ text }) {
  return element("li.line.wide.said", {}, element("details", { open: true }, element("summary", {}, words("story.said")), element("q", {}, text)));
}
