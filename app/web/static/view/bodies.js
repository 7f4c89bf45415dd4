// MuJoCo's shapes as three.js meshes. Both use metres, and here z is up in both.
import * as THREE from "../vendor/three.js";
import { silhouette, stamp } from "./xray.js";

const POSE_LENGTH = 7; // x, y, z, then the quaternion w, x, y, z
const SEGMENTS = 32;
const BEVEL = 0.07; // of a block's edge

const upright = (geometry) => geometry.rotateX(Math.PI / 2);
const GEOMETRIES = {
  box: ([x, y, z]) => new THREE.BoxGeometry(2 * x, 2 * y, 2 * z),
  sphere: ([radius]) => new THREE.SphereGeometry(radius, SEGMENTS, SEGMENTS / 2),
  cylinder: ([radius, half]) => upright(new THREE.CylinderGeometry(radius, radius, 2 * half, SEGMENTS)),
  capsule: ([radius, half]) => upright(new THREE.CapsuleGeometry(radius, 2 * half, 6, SEGMENTS / 2)),
};

export function decodePoses(base64) {
  const bytes = Uint8Array.from(atob(base64.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));
  return new Float32Array(bytes.buffer);
}

export function discard(group) {
  group.traverse((part) => {
    part.geometry?.dispose();
    part.material?.dispose();
  });
  group.clear();
}

export class Bodies {
  node = new THREE.Group();
  /** The objects on the table, by name: `{name, node, radius, color, edge}`. Only a block has an `edge`. */
  objects = new Map();
  #groups = new Map();
  #turn = new THREE.Quaternion();

  build(shapes) {
    discard(this.node);
    this.objects.clear();
    this.#groups.clear();
    for (const shape of shapes.filter(({ type }) => Object.hasOwn(GEOMETRIES, type))) {
      const isBlock = Boolean(shape.name) && shape.type === "box" && !this.objects.has(shape.name);
      const part = mesh(shape, isBlock);
      const isFirstPart = !this.#groups.has(shape.body);
      stamp(part.material, !shape.name);
      if (shape.name && isFirstPart) part.add(silhouette(part, isBlock ? 1 : 2));
      if (isFirstPart) this.#addBody(shape, part, isBlock);
      this.#groups.get(shape.body).add(part);
    }
  }

  /** Poses the bodies part of the way from one frame to another. */
  pose(from, to, part) {
    if (from.length !== to.length) from = to;
    for (const [body, group] of this.#groups) {
      const at = body * POSE_LENGTH;
      if (at >= to.length) continue;
      group.position.fromArray([0, 1, 2].map((axis) => from[at + axis] + part * (to[at + axis] - from[at + axis])));
      group.quaternion.set(from[at + 4], from[at + 5], from[at + 6], from[at + 3]);
      group.quaternion.slerp(this.#turn.set(to[at + 4], to[at + 5], to[at + 6], to[at + 3]), part);
    }
  }

  #addBody({ body, name, size }, part, isBlock) {
    const node = new THREE.Group();
    this.#groups.set(body, node);
    this.node.add(node);
    const radius = isBlock ? Math.SQRT2 * size[0] : size[0];
    if (name) this.objects.set(name, { name, node, radius, color: part.material.color, edge: isBlock ? 2 * size[0] : null });
  }
}

function mesh({ type, size, pos, quat: [w, x, y, z], rgba: [red, green, blue] }, isBlock) {
  const edge = 2 * size[0];
  const geometry = isBlock ? new THREE.RoundedBoxGeometry(edge, edge, edge, 2, BEVEL * edge) : GEOMETRIES[type](size);
  const color = new THREE.Color().setRGB(red, green, blue, THREE.SRGBColorSpace);
  const part = new THREE.Mesh(geometry, new THREE.MeshPhongMaterial({ color, shininess: 40, specular: 0x181818 }));
  part.position.fromArray(pos);
  part.quaternion.set(x, y, z, w);
  part.castShadow = part.receiveShadow = true;
  return part;
}
