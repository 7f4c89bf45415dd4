// The viewer: the graph, the monologue, the node's detail and the table, all at one point of the timeline.
import { find } from "../dom.js";
import { followTheme } from "../preferences.js";
import { NO_MARKS } from "../view/marks.js";
import { openView } from "../view/view.js";
import { dress } from "../words.js";
import { detail } from "./detail.js";
import { Diagram } from "./diagram.js";
import { Fork } from "./fork.js";
import { Telling } from "./telling.js";
import { Timeline } from "./timeline.js";
import { Transport } from "./transport.js";

followTheme();
dress();

const { summary, events, graph, ground } = JSON.parse(find("#reel").textContent);
const timeline = new Timeline(events);
export const view = openView(find("#view"));
const telling = new Telling(find("#told div"), timeline.moments.map(({ event }) => event), summary.outcome);
const transport = new Transport(timeline, show);
const diagram = new Diagram(graph, (node) => transport.visit(node));
const fork = find("#fork") && new Fork(find("#fork form"), events[0].options.model);
let shown = {};

function show(time) {
  const [count, visit, picture] = [timeline.countAt(time), timeline.visitAt(time), timeline.pictureAt(time)];
  telling.tell(count);
  if (visit !== shown.visit) {
    diagram.light(timeline.visits.slice(0, visit.number).map(({ node }) => node));
    find("#detail div").replaceChildren(...detail(visit));
    find("#scrub").ariaValueText = visit.node;
    fork?.offer(visit);
  }
  if (picture?.shapes !== shown.shapes) view?.setShapes(picture.shapes);
  if (picture) view?.setPoses(picture.from, picture.to, picture.part);
  view?.setMarks(timeline.moments[count - 1]?.marks ?? NO_MARKS);
  shown = { visit, shapes: picture?.shapes };
}

find("#graph").append(diagram.node);
find("#detail").addEventListener("focusin", () => transport.pause());
if (ground) view?.setArea(ground.area, ground.reach);
if (matchMedia("(prefers-reduced-motion: reduce)").matches) transport.seek(0);
else transport.play();
