// Play, pause, step and scrub.
import { element, find } from "../dom.js";
import { icon } from "../icons.js";
import { words } from "../words.js";

const INSIDE = 0.001; // s before the end of a visit, when all that it did is on show

export class Transport {
  #timeline;
  #show;
  #time = 0;
  #nextFrame = null;

  /** `show(time)` draws everything as it was then. */
  constructor(timeline, show) {
    [this.#timeline, this.#show] = [timeline, show];
    find("#visits").append(...timeline.visits.map(segment));
    Object.assign(find("#scrub"), { max: timeline.duration, oninput: ({ target }) => this.seek(target.valueAsNumber) });
    find("#play").onclick = () => this.#toggle();
    find("#back").onclick = () => this.#step(-1);
    find("#next").onclick = () => this.#step(1);
    addEventListener("keydown", (key) => this.#key(key));
  }

  play() {
    if (this.#time >= this.#timeline.duration) this.#time = 0;
    let before = null;
    const advance = (now) => {
      this.#move(this.#time + (find("#pace").value * (now - (before ?? now))) / 1000);
      before = now;
      if (this.#time < this.#timeline.duration) this.#nextFrame = requestAnimationFrame(advance);
      else this.pause();
    };
    this.#nextFrame = requestAnimationFrame(advance);
    label("pause");
  }

  pause() {
    cancelAnimationFrame(this.#nextFrame);
    this.#nextFrame = null;
    label("play");
  }

  seek(time) {
    this.pause();
    this.#move(time);
  }

  /** Goes to the next pass through a node, or else the first. */
  visit(node) {
    const passes = this.#timeline.visits.filter((visit) => visit.node === node);
    this.#seekEnd(passes.find(({ start }) => start > this.#time) ?? passes[0]);
  }

  #step(by) {
    this.#seekEnd(this.#timeline.visits[this.#timeline.visitAt(this.#time)?.number - 1 + by]);
  }

  #seekEnd(visit) {
    if (visit) this.seek(visit === this.#timeline.visits.at(-1) ? visit.end : visit.end - INSIDE);
  }

  #toggle() {
    if (this.#nextFrame === null) this.play();
    else this.pause();
  }

  #move(time) {
    this.#time = find("#scrub").value = Math.min(time, this.#timeline.duration);
    this.#show(this.#time);
  }

  #key(key) {
    const action = { " ": () => this.#toggle(), ArrowLeft: () => this.#step(-1), ArrowRight: () => this.#step(1) }[key.key];
    const hasOwnUse = key.target.closest(key.key === " " ? "form, select, button, summary" : "form, select");
    if (!action || hasOwnUse || key.altKey || key.metaKey) return;
    key.preventDefault();
    action();
  }
}

function segment({ node, start, end, events }) {
  const hadSetback = events.some((event) => event.ok === false || event.error);
  const piece = element(hadSetback ? "span.setback" : "span", {}, element("span", {}, node));
  piece.style.flexGrow = 1000 * (end - start);
  return piece;
}

function label(name) {
  find("#play").replaceChildren(icon(name));
  find("#play").title = find("#play").ariaLabel = words(`replay.${name}`);
}
