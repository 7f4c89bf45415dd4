// Moving a block by pointer or by keyboard. A ghost follows the hand; the block moves when the simulator says so.
import * as THREE from "../vendor/three.js";
import { words } from "../words.js";
import { discard } from "./bodies.js";
import { ghost } from "./marks.js";

const KEY_STEP = 0.02; // m
const LEAST_MOVE = 0.01; // m; anything less was a click
const ARROWS = { ArrowUp: [1, 0], ArrowDown: [-1, 0], ArrowLeft: [0, 1], ArrowRight: [0, -1] };

export class Dragging {
  #view;
  #drop;
  #block = null;
  #ghost = new THREE.Group();

  /** `drop(name, x, y)` is called when a block is let go somewhere else. */
  constructor(view, drop) {
    this.#view = view;
    this.#drop = drop;
    view.scene.add(this.#ghost);
    const { canvas } = view;
    Object.assign(canvas, { tabIndex: 0, role: "application", ariaLabel: words("view.label") });
    // On the parent, so that this comes before the camera's own listener.
    canvas.parentNode.addEventListener("pointerdown", (press) => this.#press(press), { capture: true });
    canvas.addEventListener("pointermove", (move) => this.#move(move));
    canvas.addEventListener("pointerup", () => this.#release());
    canvas.addEventListener("pointercancel", () => this.#take(null));
    canvas.addEventListener("blur", () => this.#take(null));
    canvas.addEventListener("keydown", (key) => this.#key(key));
  }

  #press(press) {
    const object = this.#view.objectAt(press);
    this.#take(object?.edge && press.button === 0 ? object : null);
    if (this.#block) this.#view.canvas.setPointerCapture(press.pointerId);
  }

  #move(move) {
    if (!move.buttons) this.#view.canvas.style.cursor = this.#view.objectAt(move)?.edge ? "grab" : "";
    if (!move.buttons || !this.#block) return;
    const other = this.#view.objectAt(move);
    const level = new THREE.Plane(new THREE.Vector3(0, 0, 1), -this.#block.edge / 2);
    const spot = other?.edge ? other.node.position : this.#view.rayAt(move).ray.intersectPlane(level, new THREE.Vector3());
    if (spot) this.#hover(spot.x, spot.y);
  }

  #key(key) {
    if (key.key === " ") {
      const blocks = [...this.#view.objects.values()].filter(({ edge }) => edge);
      this.#take(blocks[(blocks.indexOf(this.#block) + 1) % blocks.length]);
    } else if (this.#block && key.key in ARROWS) {
      const [forward, left] = ARROWS[key.key];
      this.#hover(this.#ghost.position.x + forward * KEY_STEP, this.#ghost.position.y + left * KEY_STEP);
    } else if (this.#block && key.key === "Enter") this.#release();
    else if (this.#block && key.key === "Escape") this.#take(null);
    else return;
    key.preventDefault();
  }

  #take(block) {
    if (!block && !this.#block) return;
    this.#block = block;
    this.#view.camera.isLocked = Boolean(block);
    this.#view.point(block?.name);
    discard(this.#ghost);
    if (block) {
      this.#ghost.add(ghost(block)).position.copy(block.node.position);
      this.#ghost.quaternion.copy(block.node.quaternion);
    }
    this.#view.redraw();
  }

  /** Sets the ghost on top of whatever is at (x, y). */
  #hover(x, y) {
    const isBelow = ({ node: { position }, edge }) => Math.hypot(position.x - x, position.y - y) < edge / 2;
    const below = [...this.#view.objects.values()].filter((other) => other !== this.#block && isBelow(other));
    const floor = Math.max(0, ...below.map(({ node, edge }) => node.position.z + edge / 2));
    this.#ghost.position.set(x, y, floor + this.#block.edge / 2);
    this.#view.redraw();
  }

  #release() {
    if (!this.#block) return;
    const [{ x, y }, from] = [this.#ghost.position, this.#block.node.position];
    if (Math.hypot(x - from.x, y - from.y) > LEAST_MOVE) this.#drop(this.#block.name, x, y);
    this.#take(null);
  }
}
