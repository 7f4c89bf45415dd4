// The 3D table, for the chat and the viewer alike. It draws only when something has changed.
import { element } from "../dom.js";
import * as THREE from "../vendor/three.js";
import { words } from "../words.js";
import { Bodies } from "./bodies.js";
import { Camera } from "./camera.js";
import { Marks, NO_MARKS } from "./marks.js";
import { paced } from "./pacing.js";
import { Studio } from "./studio.js";

const MAX_PIXEL_RATIO = 2;
const BASE = { x: 0, y: 0, radius: 0.1 }; // m

/** A view in `holder`, or null and a note that says why there is none. */
export function openView(holder) {
  const canvas = element("canvas", { role: "img", "aria-label": words("view.still_label") });
  const context = canvas.getContext("webgl2", { antialias: true, stencil: true });
  holder.append(context ? canvas : element("p.no-view", {}, words("view.no_webgl")));
  return context && new View(holder, new THREE.WebGLRenderer({ canvas, context }));
}

class View {
  scene = new THREE.Scene();
  /** What objects are called, by name. */
  names = {};
  #holder;
  #renderer;
  #bodies = new Bodies();
  #studio = new Studio();
  #marks = new Marks();
  #marked = NO_MARKS;
  #label = element("div.label", { hidden: true });
  #pointedAt = null;
  #area = null;
  #layout = "";
  #isFramed = false;
  #ray = new THREE.Raycaster();

  constructor(holder, renderer) {
    this.#holder = holder;
    this.#renderer = renderer;
    this.canvas = renderer.domElement;
    this.redraw = paced(renderer.getContext(), () => this.#draw());
    this.camera = new Camera(this.canvas, this.redraw);
    renderer.shadowMap.enabled = true;
    this.scene.add(this.#studio.node, this.#bodies.node, this.#marks.node);
    holder.append(this.#label);
    new ResizeObserver(() => this.#resize()).observe(holder);
    addEventListener("themechange", () => this.#paint());
    this.#paint();
    this.canvas.addEventListener("pointermove", (move) => move.buttons || this.point(this.objectAt(move)?.name));
    this.canvas.addEventListener("pointerleave", () => this.point(null));
    this.canvas.addEventListener("webglcontextrestored", this.redraw);
  }

  get objects() {
    return this.#bodies.objects;
  }

  /** Returns whether they differ from those that were drawn. */
  setShapes(shapes) {
    const layout = JSON.stringify(shapes);
    if (layout === this.#layout) return false;
    this.#layout = layout;
    this.#bodies.build(shapes);
    this.#marks.set(this.#marked, this.objects);
    this.#isFramed = false;
    return true;
  }

  setPoses(from, to = from, part = 1) {
    this.#bodies.pose(from, to, part);
    if (!this.#isFramed) this.#frame();
    this.redraw();
  }

  setMarks(marks) {
    if (marks === this.#marked || JSON.stringify(marks) === JSON.stringify(this.#marked)) return;
    this.#marked = marks;
    this.#marks.set(marks, this.objects);
    this.redraw();
  }

  setArea(area, reach) {
    if (JSON.stringify(area) === JSON.stringify(this.#area)) return;
    this.#area = area;
    this.#studio.mark(area, reach);
    if (this.#isFramed) this.#frame();
    this.redraw();
  }

  /** Shows an object's name beside it. */
  point(name) {
    this.#pointedAt = name;
    this.#placeLabel();
  }

  rayAt({ clientX, clientY }) {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    this.#ray.setFromCamera(new THREE.Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height), this.camera.lens);
    return this.#ray;
  }

  objectAt(pointer) {
    const objects = [...this.objects.values()];
    const [hit] = this.rayAt(pointer).intersectObjects(objects.map(({ node }) => node));
    return objects.find(({ node }) => node === hit?.object.parent);
  }

  /** Where a point of the world is, in pixels from the view's top left. */
  onScreen(point) {
    const { x, y } = new THREE.Vector3().copy(point).project(this.camera.lens);
    return { x: ((x + 1) * this.#holder.clientWidth) / 2, y: ((1 - y) * this.#holder.clientHeight) / 2 };
  }

  #draw() {
    if (!this.#isFramed) return;
    this.#holder.dataset.ghosts = this.#marks.update().join(" ");
    this.#holder.dataset.candidates = this.#marked.candidates.join(" ");
    this.#renderer.render(this.scene, this.camera.lens);
    this.#placeLabel();
  }

  #frame() {
    const discs = [BASE, ...[...this.objects.values()].map(({ node, radius }) => ({ ...node.position, radius }))];
    const points = discs.flatMap(({ x, y, radius }) => [[x - radius, y - radius], [x + radius, y + radius]]);
    if (this.#area) points.push([this.#area.x_min, this.#area.y_min], [this.#area.x_max, this.#area.y_max]);
    // Mirrored, so that the base is near the middle and the parked arm has room.
    this.camera.frame(points.flatMap(([x, y]) => [new THREE.Vector3(x, y, 0), new THREE.Vector3(x, -y, 0)]));
    this.#isFramed = true;
  }

  #placeLabel() {
    const object = this.objects.get(this.#pointedAt);
    this.#label.hidden = !object;
    if (!object) return;
    const { position } = object.node;
    const { x, y } = this.onScreen({ ...position, z: position.z + object.radius * 1.3 });
    const called = Object.hasOwn(this.names, object.name) && this.names[object.name].replace(/^the /, "");
    this.#label.replaceChildren(called || object.name, element("small", {}, `x ${position.x.toFixed(2)}  y ${position.y.toFixed(2)}`));
    Object.assign(this.#label.style, { left: `${x}px`, top: `${y}px` });
  }

  #paint() {
    const horizon = new THREE.Color(getComputedStyle(this.#holder).backgroundColor);
    Object.assign(this.scene, { background: horizon, fog: new THREE.Fog(horizon, 4, 9) });
    this.#studio.paint(document.documentElement.dataset.theme);
    this.redraw();
  }

  #resize() {
    const { clientWidth: width, clientHeight: height } = this.#holder;
    if (!width || !height) return;
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, MAX_PIXEL_RATIO));
    this.#renderer.setSize(width, height, false);
    this.camera.resize(width / height);
    this.redraw();
  }
}
