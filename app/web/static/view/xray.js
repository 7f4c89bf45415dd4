// Lets objects show through the arm. The stencil buffer marks the pixels where the arm is in front.
import * as THREE from "../vendor/three.js";

const ARM = 1;
const OPACITY = 0.4;

export function stamp(material, isArm) {
  Object.assign(material, { stencilWrite: true, stencilRef: isArm ? ARM : 0, stencilZPass: THREE.ReplaceStencilOp });
}

/** A tint over the pixels of `part` that the arm hides. Each is tinted once, by the lowest `order`. */
export function silhouette(part, order) {
  const tint = new THREE.Mesh(part.geometry, new THREE.MeshBasicMaterial({
    color: part.material.color,
    transparent: true,
    opacity: OPACITY,
    depthFunc: THREE.GreaterDepth,
    depthWrite: false,
    stencilWrite: true,
    stencilRef: ARM,
    stencilFunc: THREE.EqualStencilFunc,
    stencilZPass: THREE.ZeroStencilOp,
  }));
  tint.renderOrder = order;
  return tint;
}
