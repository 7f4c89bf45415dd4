// When to draw: once for any number of changes, and with rests if the processor has to stand in for a graphics card.

const SOFTWARE = /swiftshader|llvmpipe|software|basic render/i;
const SOFTWARE_REST = 100; // ms after each picture, which leaves the processor to the physics and the model

/** Returns a function that asks for `draw` to be called soon. */
export function paced(gl, draw) {
  const info = gl.getExtension("WEBGL_debug_renderer_info");
  const rest = SOFTWARE.test(gl.getParameter(info?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER)) ? SOFTWARE_REST : 0;
  let [isDue, restsUntil] = [false, 0];
  const attempt = () => {
    if (performance.now() < restsUntil) return requestAnimationFrame(attempt);
    isDue = false;
    draw();
    if (!rest) return;
    restsUntil = Infinity;
    whenDrawn(gl, () => (restsUntil = performance.now() + rest));
  };
  return () => {
    if (!isDue) requestAnimationFrame(attempt);
    isDue = true;
  };
}

function whenDrawn(gl, then) {
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  const poll = () => {
    if (gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED) return requestAnimationFrame(poll);
    gl.deleteSync(fence);
    then();
  };
  poll();
}
