#!/bin/sh
# Rebuilds app/web/static/vendor/three.js with just the parts of three.js that the view imports. Needs Node.
set -eu
vendor=$(cd "$(dirname "$0")/../app/web/static/vendor" && pwd)
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"
npm install --silent three@0.188.0 esbuild@0.28.2
cat > parts.js <<'PARTS'
export {
  Box3, BoxGeometry, CapsuleGeometry, CircleGeometry, Color, CylinderGeometry, DirectionalLight, EdgesGeometry, Fog,
  Group, HemisphereLight, LineBasicMaterial, LineSegments, Mesh, MeshBasicMaterial, MeshLambertMaterial,
  MeshPhongMaterial, PerspectiveCamera, Plane, PlaneGeometry, Quaternion, Raycaster, RingGeometry, SRGBColorSpace,
  Scene, SphereGeometry, Vector2, Vector3, WebGLRenderer,
  EqualStencilFunc, GreaterDepth, ReplaceStencilOp, ZeroStencilOp,
} from "three";
export { OrbitControls } from "three/addons/controls/OrbitControls.js";
export { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
export { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
PARTS
npx esbuild parts.js --bundle --minify --format=esm --outfile="$vendor/three.js"
cp node_modules/three/LICENSE "$vendor/three.LICENSE.txt"
