// Line icons on a 24-unit grid.
import { drawing } from "./dom.js";

const PATHS = {
  logo: "M5 19h6M8 19l-1-8 7-5 3 5m-2.5 4v-3h5v3",
  plus: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  check: "M5 12.5l4.5 4.5L19 7.5",
  history: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18m0 4v5l3 2",
  skills: "M4 13h7v7H4zm9 0h7v7h-7zM8.5 4h7v7h-7z",
  settings: "M4 7h9m4 0h3M4 17h3m4 0h9M13 7a2 2 0 1 0 4 0 2 2 0 0 0-4 0M7 17a2 2 0 1 0 4 0 2 2 0 0 0-4 0",
  camera: "M4 9V4h5m6 0h5v5m0 6v5h-5m-6 0H4v-5m6-3a2 2 0 1 0 4 0 2 2 0 0 0-4 0",
  reset: "M4 4v5h5M4.6 9A8 8 0 1 1 4 13",
  save: "M12 4v11m-4-4l4 4 4-4M5 20h14",
  stop: "M7 7h10v10H7z",
  play: "M8 5l11 7-11 7z",
  pause: "M8 5v14m8-14v14",
  back: "M6 6v12m12-12l-8 6 8 6z",
  next: "M18 6v12M6 6l8 6-8 6z",
  edit: "M4 20l1-4L16 5l3 3L8 19z",
  hand: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3m12-6l3 3-3 3",
  arrow: "M5 12h14m-5-5l5 5-5 5",
  chevron: "M9 6l6 6-6 6",
  chat: "M4 5h16v11H10l-4 4v-4H4z",
};

export function icon(name) {
  return drawing("svg", { class: `icon ${name}`, viewBox: "0 0 24 24", "aria-hidden": "true" }, drawing("path", { d: PATHS[name] }));
}
