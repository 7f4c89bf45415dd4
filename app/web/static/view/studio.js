// The light, and the table top with its markings.
import * as THREE from "../vendor/three.js";
import { discard } from "./bodies.js";

const THEMES = {
  light: { table: 0xeeeae3, lines: 0xdcd6cc, border: 0xb5ad9f },
  dark: { table: 0x394048, lines: 0x454d56, border: 0x6c7682 },
};
const GRID = 0.05; // m
const LINE = 0.0012; // m wide
const DASHES = 120;
const ABOVE_TABLE = 0.0002; // m

export class Studio {
  node = new THREE.Group();
  #markings = new THREE.Group();
  #paints = Object.fromEntries(["table", "lines", "border"].map((name) => [name, new THREE.MeshLambertMaterial()]));

  constructor() {
    const sky = new THREE.HemisphereLight(0xffffff, 0xa8a6a2, 1.95);
    sky.position.set(0, 0, 1);
    const sun = new THREE.DirectionalLight(0xffffff, 1.45);
    sun.position.set(-0.35, 0.85, 2.1);
    sun.target.position.set(0.35, 0, 0);
    sun.castShadow = true;
    sun.shadow.mapSize.set(1024, 1024);
    Object.assign(sun.shadow, { radius: 2.5, normalBias: 0.005 });
    Object.assign(sun.shadow.camera, { left: -1, right: 1, top: 1, bottom: -1, near: 0.5, far: 4 });
    const top = new THREE.Mesh(new THREE.PlaneGeometry(40, 40), this.#paints.table);
    top.receiveShadow = true;
    this.node.add(sky, sun, sun.target, top, this.#markings);
  }

  paint(theme) {
    for (const [name, paint] of Object.entries(this.#paints)) paint.color.set(THEMES[theme][name]);
  }

  /** A grid over the work area, and a dashed circle at the arm's reach. */
  mark({ x_min, x_max, y_min, y_max }, reach) {
    discard(this.#markings);
    const [x, y, depth, width] = [(x_min + x_max) / 2, (y_min + y_max) / 2, x_max - x_min, y_max - y_min];
    const row = (thickness) => (at) => new THREE.PlaneGeometry(thickness, width).translate(at, y, 0);
    const column = (thickness) => (at) => new THREE.PlaneGeometry(depth, thickness).translate(x, at, 0);
    const arc = (2 * Math.PI) / DASHES;
    const dashes = Array.from({ length: DASHES }, (_, dash) => new THREE.RingGeometry(reach - LINE, reach + LINE, 1, 1, dash * arc, arc / 2));
    this.#add([...inside(x_min, x_max).map(row(LINE)), ...inside(y_min, y_max).map(column(LINE))], "lines", ABOVE_TABLE);
    this.#add([...[x_min, x_max].map(row(2 * LINE)), ...[y_min, y_max].map(column(2 * LINE)), ...dashes], "border", 2 * ABOVE_TABLE);
  }

  #add(geometries, paint, height) {
    const marking = new THREE.Mesh(THREE.mergeGeometries(geometries), this.#paints[paint]);
    marking.position.z = height;
    marking.receiveShadow = true;
    this.#markings.add(marking);
  }
}

function inside(low, high) {
  const count = Math.max(2, Math.round((high - low) / GRID));
  return Array.from({ length: count - 1 }, (_, index) => low + ((index + 1) * (high - low)) / count);
}
