// The main page: wires the room's websocket to the view and the controls. The chat runs in its own frame.
import { find } from "../dom.js";
import { followTheme } from "../preferences.js";
import { Dragging } from "../view/dragging.js";
import { marksAfter, NO_MARKS } from "../view/marks.js";
import { openView } from "../view/view.js";
import { dress, language, words } from "../words.js";
import { showNotice, showReadiness } from "./banners.js";
import { wireDrawers } from "./drawers.js";
import { Glide } from "./glide.js";
import { connect } from "./link.js";
import { distrustSettings, showSettings, wireSettings } from "./settings.js";

followTheme();
dress();

const chat = find("#chat");
const { conversation } = chat.dataset;
export const view = openView(find("#view"));
const glide = view && new Glide(view);
let marks = NO_MARKS;

const HANDLERS = {
  readiness: showReadiness,
  notice(notice) {
    showNotice(notice);
    distrustSettings();
  },
  frame: (frame) => glide?.add(frame),
  shapes({ shapes }) {
    if (view?.setShapes(shapes)) glide.cut();
  },
  status(status) {
    find("#stop").hidden = !status.busy;
    find("#pace").selectedIndex = Math.max(0, [...find("#pace").options].findLastIndex(({ value }) => value <= status.pace));
    showSettings(status);
    if (!status.busy && !status.asking) marks = NO_MARKS;
    if (view) view.names = status.names[language];
    view?.setArea(status.area, status.reach);
  },
};

export const send = connect(conversation, hear, (state) => {
  find("#offline").hidden = state !== "lost";
  if (state === "back") chat.contentWindow.location.reload();
});

function hear(message) {
  HANDLERS[message.type]?.(message);
  marks = marksAfter(marks, message);
  view?.setMarks(marks);
}

const stop = () => send({ type: "stop" });
chat.title = words("chat.title");
find("#stop").onclick = stop;
find("#pace").onchange = ({ target }) => send({ type: "pace", pace: Number(target.value) });
find("#reset").onclick = () => send({ type: "reset" });
find("#home").onclick = () => view?.camera.home();
addEventListener("halt", stop);
addEventListener("keydown", (key) => key.key === "Escape" && !key.defaultPrevented && !find("dialog[open]") && stop());
addEventListener("point", ({ detail: name }) => view?.point(name));
if (view) new Dragging(view, (name, x, y) => send({ type: "drag", name, x, y }));
wireDrawers(conversation);
wireSettings(send);
