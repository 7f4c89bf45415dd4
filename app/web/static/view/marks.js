// What the story adds to the table: ghosts where the rehearsal ended, and rings around a question's candidates.
import * as THREE from "../vendor/three.js";
import { discard } from "./bodies.js";

const ARRIVED = 0.012; // m from its ghost, at which a block takes the ghost's place
const RING_COLOR = 0xf59e0b;
const RING_GAP = 0.008; // m
const RADIANS = Math.PI / 180;

export const NO_MARKS = { ghosts: [], candidates: [] };

/** The marks after one more event. */
export function marksAfter(marks, event) {
  switch (event.type) {
    case "rehearsed":
      return { ...marks, ghosts: (event.ok && event.ending?.bodies) || [] };
    case "asked":
      return { ...marks, candidates: event.objects };
    case "answered":
      return { ...marks, candidates: [] };
    case "finished":
      return event.result.outcome === "needs_answer" ? marks : NO_MARKS;
    case "started":
    case "stopped":
      return NO_MARKS;
    default:
      return marks;
  }
}

export function ghost({ edge, color }) {
  const geometry = new THREE.BoxGeometry(edge, edge, edge);
  const faces = new THREE.Mesh(geometry, new THREE.MeshBasicMaterial({ color, transparent: true, opacity: 0.25, depthWrite: false }));
  return faces.add(new THREE.LineSegments(new THREE.EdgesGeometry(geometry), new THREE.LineBasicMaterial({ color, transparent: true, depthTest: false })));
}

export class Marks {
  node = new THREE.Group();
  #ghosts = [];
  #rings = [];

  set({ ghosts, candidates }, objects) {
    discard(this.node);
    this.#ghosts = ghosts.filter(({ name }) => objects.get(name)?.edge).map(({ name, xyz, yaw }) => {
      const mesh = ghost(objects.get(name));
      mesh.position.fromArray(xyz);
      mesh.rotation.z = yaw * RADIANS;
      return { mesh, object: objects.get(name) };
    });
    this.#rings = candidates.filter((name) => objects.has(name)).map((name) => ({ mesh: ring(objects.get(name)), object: objects.get(name) }));
    for (const { mesh } of [...this.#ghosts, ...this.#rings]) this.node.add(mesh);
  }

  /** Follows the objects, and returns the names of those whose ghosts show. */
  update() {
    for (const { mesh, object } of this.#ghosts) mesh.visible = mesh.position.distanceTo(object.node.position) > ARRIVED;
    for (const { mesh, object } of this.#rings) mesh.position.copy(object.node.position).z += 0.001 - (object.edge ?? 0) / 2;
    return this.#ghosts.filter(({ mesh }) => mesh.visible).map(({ object }) => object.name);
  }
}

function ring({ radius }) {
  const band = (width, opacity) => new THREE.Mesh(
    new THREE.RingGeometry(radius + RING_GAP, radius + RING_GAP + width, 64),
    new THREE.MeshBasicMaterial({ color: RING_COLOR, transparent: true, opacity, depthWrite: false }),
  );
  return band(0.005, 1).add(band(0.016, 0.25));
}
