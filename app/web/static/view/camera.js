// The camera stands behind the base, so that left, right, near and far on the screen are those of the words.
import * as THREE from "../vendor/three.js";

const FIELD_OF_VIEW = 38; // degrees
const BACKWARDS = new THREE.Vector3(-0.49, 0, 0.87).normalize(); // steep enough to see over the arm's shoulder
const UPWARDS = new THREE.Vector3(BACKWARDS.z, 0, -BACKWARDS.x);
// The camera steps left, to see past the parked arm, and shifts its lens back, which keeps the table's rows level.
const SIDESTEP = 0.2; // of its distance
const FILL = 0.9; // of the picture, taken up by what must be seen

export class Camera {
  lens = new THREE.PerspectiveCamera(FIELD_OF_VIEW, 1, 0.1, 30);
  #orbit;
  #subject = [];
  #isHome = true;

  constructor(canvas, onChange) {
    this.lens.up.set(0, 0, 1);
    this.#orbit = new THREE.OrbitControls(this.lens, canvas);
    Object.assign(this.#orbit, { minDistance: 0.3, maxDistance: 6, maxPolarAngle: 1.45, screenSpacePanning: false });
    this.#orbit.addEventListener("change", onChange);
    this.#orbit.addEventListener("start", () => (this.#isHome = false));
  }

  set isLocked(isLocked) {
    this.#orbit.enabled = !isLocked;
  }

  /** `points` are those that the home view takes in. */
  frame(points) {
    this.#subject = points;
    if (this.#isHome) this.home();
  }

  resize(aspect) {
    this.lens.aspect = aspect;
    this.lens.filmOffset = SIDESTEP * this.lens.getFilmWidth();
    this.lens.updateProjectionMatrix();
    if (this.#isHome) this.home();
  }

  home() {
    this.#isHome = true;
    if (!this.#subject.length) return;
    const target = new THREE.Box3().setFromPoints(this.#subject).getCenter(this.#orbit.target).setZ(0.03);
    const slope = FILL * Math.tan((FIELD_OF_VIEW * Math.PI) / 360);
    const distances = this.#subject.map((point) => {
      const offset = point.clone().sub(target);
      return offset.dot(BACKWARDS) + Math.max(Math.abs(offset.dot(UPWARDS)), Math.abs(offset.y) / this.lens.aspect) / slope;
    });
    const distance = Math.max(...distances);
    target.y += SIDESTEP * distance;
    this.lens.position.copy(target).addScaledVector(BACKWARDS, distance);
    this.#orbit.update();
    this.lens.updateMatrixWorld();
  }
}
