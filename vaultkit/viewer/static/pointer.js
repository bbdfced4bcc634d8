// The mouse and touch on the canvas: hover, click, drag and zoom.

export function followPointer(scene, { open, focus }) {
  const { canvas, camera } = scene;
  const fingers = new Map();
  let travelled = 0;
  const under = (event) => scene.nodeAt(event.offsetX, event.offsetY);

  function hover(node) {
    if (node === scene.hovered) return;
    scene.hovered = node;
    canvas.style.cursor = node ? "pointer" : "";
    scene.wake();
  }

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, [event.offsetX, event.offsetY]);
    travelled = 0;
  };
  canvas.onpointermove = (event) => {
    const was = fingers.get(event.pointerId), [x, y] = [event.offsetX, event.offsetY];
    if (!was) return hover(under(event));
    const [dx, dy] = [x - was[0], y - was[1]], other = [...fingers.values()].find((each) => each !== was);
    const apart = ([px, py]) => Math.hypot(px - other[0], py - other[1]) || 1;
    fingers.set(event.pointerId, [x, y]);
    travelled += Math.abs(dx) + Math.abs(dy);
    if (other) camera.magnify(apart([x, y]) / apart(was), ...other);
    else if (camera.solid && !event.shiftKey) camera.turn(dx, dy);
    else camera.slide(dx, dy);
    scene.wake();
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => fingers.delete(event.pointerId);
  canvas.onpointerleave = () => hover(null);
  // The first click opens the panel and so moves the graph; a second still means the same page.
  let clicked = null;
  canvas.onclick = (event) => travelled < 5 && event.detail < 2 && open((clicked = under(event)));
  canvas.ondblclick = () => clicked && focus(clicked);
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
    camera.magnify(Math.exp(-pixels / 450), event.offsetX, event.offsetY);
    scene.wake();
  }, { passive: false });
}
