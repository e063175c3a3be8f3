// Which part of the map is in view, and how mouse, fingers and keys move it.

const MARGIN = 45; // pixels kept free round whatever is fitted into view
const DEEPEST_ZOOM = 600;

class Viewport {
  constructor(canvas, { onMove, onPoint, onChoose, onEnter }) {
    Object.assign(this, { canvas, onMove, onChoose, onPoint, onEnter });
    Object.assign(this, { pointers: new Map(), travelled: 0 });
    this.framed = places; // kept in view through a resize, until the reader moves the map
    canvas.addEventListener("pointerdown", (event) => this.grab(event));
    canvas.addEventListener("pointermove", (event) => this.drag(event));
    canvas.addEventListener("lostpointercapture", (event) => this.pointers.delete(event.pointerId));
    canvas.addEventListener("click", (event) => this.click(event));
    canvas.addEventListener("pointerleave", () => onPoint(null));
    canvas.addEventListener("wheel", (event) => this.scroll(event), { passive: false });
    canvas.addEventListener("keydown", (event) => this.press(event));
    new ResizeObserver(() => this.resize()).observe(canvas);
    this.resize();
  }

  resize() {
    this.width = this.canvas.clientWidth;
    this.height = this.canvas.clientHeight;
    this.widest = this.around(places).scale;
    this.set(this.framed ? this.around(this.framed) : {}, this.framed);
  }

  toScreen([x, y]) {
    const { scale, width, height } = this;
    return [(x - this.x) * scale + width / 2, (y - this.y) * scale + height / 2];
  }

  around(points) {
    const [[left, right], [top, bottom]] = [0, 1].map((axis) => extent(points.map((p) => p[axis])));
    const fit = (pixels, span) => Math.max(pixels - 2 * MARGIN, 1) / Math.max(span, 0.5);
    const scale = Math.min(fit(this.width, right - left), fit(this.height, bottom - top));
    return { x: (left + right) / 2, y: (top + bottom) / 2, scale };
  }

  set(view, framed = null) {
    cancelAnimationFrame(this.flight);
    Object.assign(this, view, { framed });
    this.onMove();
  }

  flyTo(points) {
    const [from, to, start] = [{ ...this }, this.around(points), performance.now()];
    const duration = matchMedia("(prefers-reduced-motion)").matches ? 0 : 450;
    const step = () => {
      const time = duration ? Math.min((performance.now() - start) / duration, 1) : 1;
      const eased = time * time * (3 - 2 * time);
      const between = (a, b) => a + (b - a) * eased;
      const scale = 1 / between(1 / from.scale, 1 / to.scale);
      this.set({ x: between(from.x, to.x), y: between(from.y, to.y), scale }, points);
      if (time < 1) this.flight = requestAnimationFrame(step);
    };
    step();
  }

  pan(right, down) {
    this.set({ x: this.x + right / this.scale, y: this.y + down / this.scale });
  }

  // Zoom so that the point under (left, top) stays where it is.
  zoom(factor, left = this.width / 2, top = this.height / 2) {
    const scale = clamp(this.scale * factor, this.widest / 2, this.widest * DEEPEST_ZOOM);
    const shift = 1 / this.scale - 1 / scale;
    const x = this.x + (left - this.width / 2) * shift;
    this.set({ x, y: this.y + (top - this.height / 2) * shift, scale });
  }

  grab(event) {
    this.canvas.setPointerCapture(event.pointerId);
    if (!this.pointers.size) this.travelled = 0;
    this.byTouch = event.pointerType === "touch"; // not every browser's click says so
    this.pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
  }

  drag({ pointerId, offsetX: x, offsetY: y }) {
    if (!this.pointers.has(pointerId)) return this.onPoint([x, y]);
    const [oldX, oldY] = this.pointers.get(pointerId);
    const other = [...this.pointers].find(([id]) => id !== pointerId)?.[1];
    this.pointers.set(pointerId, [x, y]);
    this.travelled += Math.hypot(x - oldX, y - oldY);
    if (!other) return this.pan(oldX - x, oldY - y);
    const reach = (left, top) => Math.hypot(left - other[0], top - other[1]) || 1;
    this.zoom(reach(x, y) / reach(oldX, oldY), ...other);
  }

  click({ offsetX, offsetY }) {
    if (this.travelled < 6) this.onChoose([offsetX, offsetY], this.byTouch);
  }

  scroll(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    this.zoom(Math.exp(-pixels / (event.ctrlKey ? 100 : 400)), event.offsetX, event.offsetY);
  }

  press(event) {
    const action = {
      ArrowLeft: () => this.pan(-60, 0),
      ArrowRight: () => this.pan(60, 0),
      ArrowUp: () => this.pan(0, -60),
      ArrowDown: () => this.pan(0, 60),
      "+": () => this.zoom(1.5),
      "=": () => this.zoom(1.5),
      "-": () => this.zoom(1 / 1.5),
      0: () => this.flyTo(places),
      Enter: () => this.onEnter(),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }
}

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function extent(values) {
  return [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
}
