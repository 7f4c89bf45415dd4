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
    const drawable = shapes.filter(({ type }) => Object.hasOwn(GEOMETRIES, type));
    for (const [body, own] of Map.groupBy(drawable, (shape) => shape.body)) this.#add(body, own);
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

  #add(body, shapes) {
    const [{ name, type, size }] = shapes;
    const edge = name && type === "box" ? 2 * size[0] : null;
    // One mesh for each colour: a bowl's rim alone is 32 boxes.
    const parts = [...Map.groupBy(shapes, ({ rgba }) => `${rgba}`).values()].map((alike) => {
      const geometry = edge ? new THREE.RoundedBoxGeometry(edge, edge, edge, 2, BEVEL * edge) : THREE.mergeGeometries(alike.map(placed));
      return mesh(geometry, alike[0].rgba, !name);
    });
    const node = new THREE.Group().add(...parts);
    this.#groups.set(body, node);
    this.node.add(node);
    if (!name) return;
    node.add(silhouette(parts[0], edge ? 1 : 2));
    this.objects.set(name, { name, node, edge, radius: edge ? edge / Math.SQRT2 : size[0], color: parts[0].material.color });
  }
}

function placed({ type, size, pos, quat: [w, x, y, z] }) {
  return GEOMETRIES[type](size).applyQuaternion(new THREE.Quaternion(x, y, z, w)).translate(...pos);
}

function mesh(geometry, [red, green, blue], isArm) {
  const color = new THREE.Color().setRGB(red, green, blue, THREE.SRGBColorSpace);
  const part = new THREE.Mesh(geometry, new THREE.MeshPhongMaterial({ color, shininess: 40, specular: 0x181818 }));
  part.castShadow = part.receiveShadow = true;
  stamp(part.material, isArm);
  return part;
}
