// A trace laid out in time. Motion takes its simulated time, and a thought stays long enough to be read.
import { decodePoses } from "../view/bodies.js";
import { marksAfter, NO_MARKS } from "../view/marks.js";

const NODE_DWELL = 0.6; // s
const LINE_DWELL = 0.25; // s
const LONGEST_FRAME = 0.1; // s

export class Timeline {
  /** Each event but the frames: `{at, event, marks}`. */
  moments = [];
  /** Each pass through a node: `{number, node, start, end, input, events}`. */
  visits = [];
  duration = 0;
  #frames = [];

  constructor(events) {
    let [marks, shapes, state] = [NO_MARKS, [], {}];
    for (const event of events) {
      if (event.type === "shapes") shapes = event.shapes;
      else if (event.type === "frame") this.#addFrame(event, shapes);
      else {
        if (event.type === "started") state = { request: event.request, language: event.language, program: event.program ?? "" };
        if (event.type === "left") state = { ...state, ...event.update };
        marks = marksAfter(marks, event);
        this.#addMoment(event, marks, state);
      }
    }
    this.visits.forEach((visit, index) => (visit.end = this.visits[index + 1]?.start ?? this.duration));
  }

  countAt(time) {
    return this.moments.findLastIndex(({ at }) => at <= time) + 1;
  }

  visitAt(time) {
    return this.visits.findLast(({ start }) => start <= time) ?? this.visits[0];
  }

  /** The frames on either side of a time, and how far it is from one to the other. */
  pictureAt(time) {
    const index = Math.max(0, this.#frames.findLastIndex(({ at }) => at <= time));
    const [from, next] = this.#frames.slice(index, index + 2);
    const to = next?.shapes === from?.shapes ? next : from;
    const part = to?.span ? Math.max(0, Math.min(1, 1 - (to.at - time) / to.span)) : 0;
    return from && { shapes: from.shapes, from: from.poses, to: to.poses, part };
  }

  #addFrame({ time, poses }, shapes) {
    const span = Math.max(0, Math.min(time - (this.#frames.at(-1)?.time ?? time), LONGEST_FRAME));
    this.duration += span;
    this.#frames.push({ at: this.duration, span, time, shapes, poses: decodePoses(poses) });
  }

  #addMoment(event, marks, input) {
    const visit = this.visits.at(-1);
    if (event.type === "entered") {
      if (visit) this.duration = Math.max(this.duration, visit.start + NODE_DWELL);
      this.visits.push({ number: this.visits.length + 1, node: event.node, start: this.duration, input, events: [] });
    } else visit?.events.push(event);
    this.moments.push({ at: this.duration, event, marks });
    const isInMotion = event.type === "acting" || event.type === "acted";
    if (visit && event.text && !isInMotion) this.duration += event.type === "asked" ? 4 * LINE_DWELL : LINE_DWELL;
  }
}
