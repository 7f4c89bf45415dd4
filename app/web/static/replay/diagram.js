// The compiled graph as a diagram: its longest path in a row, and any other node below the one that leads to it.
import { drawing } from "../dom.js";
import { words } from "../words.js";

const [WIDTH, HEIGHT, COLUMN, ROW] = [116, 30, 156, 54]; // px
const TOP = 62; // px, which leaves room for the arcs

export class Diagram {
  #boxes = new Map();
  #arrows = new Map();

  /** `pick(node)` is called when a node is chosen. */
  constructor({ nodes, edges }, pick) {
    const inner = edges.filter((ends) => !ends.some((name) => name.startsWith("__")));
    const row = longestPath([nodes.find((name) => !name.startsWith("__"))], inner);
    const places = new Map(row.map((name, index) => [name, { x: COLUMN * (index + 0.5), y: TOP }]));
    for (const [from, to] of [...inner, ...inner]) {
      if (places.has(from) && !places.has(to)) places.set(to, { x: places.get(from).x, y: places.get(from).y + ROW });
    }
    for (const [from, to] of inner) this.#arrows.set(`${from} ${to}`, drawing("path", { d: route(places.get(from), places.get(to)) }));
    for (const [name, place] of places) this.#boxes.set(name, box(name, place, pick));
    const size = `0 0 ${COLUMN * row.length} ${TOP + ROW + HEIGHT}`;
    const head = drawing("marker", { id: "head", viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 7, markerHeight: 7, markerUnits: "userSpaceOnUse", orient: "auto" },
      drawing("path", { d: "M0 0L8 4L0 8z" }));
    this.node = drawing("svg", { viewBox: size, role: "group", "aria-label": words("replay.graph") }, head, [...this.#arrows.values()], [...this.#boxes.values()]);
  }

  /** `path` is the nodes entered so far. */
  light(path) {
    const taken = path.slice(1).map((node, index) => `${path[index]} ${node}`);
    for (const [name, group] of this.#boxes) group.setAttribute("class", `node ${standing(name, path)}`);
    for (const [name, arrow] of this.#arrows) arrow.setAttribute("class", `edge ${standing(name, taken)}`);
    const active = this.#boxes.get(path.at(-1))?.getBoundingClientRect();
    if (active) this.node.parentNode.scrollLeft += active.x + active.width / 2 - innerWidth / 2;
  }
}

const standing = (name, history) => (name === history.at(-1) ? "active" : history.includes(name) ? "visited" : "");

function longestPath(path, edges) {
  const onward = edges.filter(([from, to]) => from === path.at(-1) && !path.includes(to));
  return onward.map(([, to]) => longestPath([...path, to], edges)).reduce((best, other) => (other.length > best.length ? other : best), path);
}

function box(name, { x, y }, pick) {
  const handlers = { onclick: () => pick(name), onkeydown: (key) => key.key === "Enter" && pick(name) };
  return drawing("g", { tabindex: 0, role: "button", "data-node": name, ...handlers },
    drawing("rect", { x: x - WIDTH / 2, y: y - HEIGHT / 2, width: WIDTH, height: HEIGHT, rx: 9 }),
    drawing("text", { x, y }, name),
  );
}

/** Neighbours are joined directly. Other edges are arcs: back ones above the row, and forward ones below it. */
function route(from, to) {
  const [columns, down] = [(to.x - from.x) / COLUMN, Math.sign(to.y - from.y)];
  const [side, edge] = [WIDTH / 2, HEIGHT / 2];
  if (from === to) return from.y === TOP ? `M${from.x + 12} ${from.y - edge}c8 -20 -24 -20 -18 0` : `M${from.x - side} ${from.y - 7}c-26 -8 -26 22 0 14`;
  if (!columns) return `M${from.x + 10 * down} ${from.y + edge * down}V${to.y - edge * down}`;
  if (down) return `M${from.x + side * Math.sign(columns)} ${from.y}H${to.x - 80}Q${to.x + 30} ${from.y} ${to.x + 30} ${to.y - edge * down}`;
  if (columns === 1) return `M${from.x + side} ${from.y}H${to.x - side}`;
  const [way, reach] = [Math.sign(columns), Math.abs(columns)];
  const [x1, x2, y] = [from.x + way * (52 - 8 * reach), to.x - way * (52 - 8 * reach), from.y + way * edge];
  const bend = y + way * (way < 0 ? 10 + 11 * reach : 14 + 3 * reach);
  return `M${x1} ${y}C${x1 + 12 * way} ${bend} ${x2 - 12 * way} ${bend} ${x2} ${y}`;
}
