// The map: a dot for every word, and as many labels as fit without touching.

const HUES = 24;
const LABEL_HEIGHT = 22; // room for Khmer's stacked letters
const LONGEST_LABEL = 30;
const PIXELS_PER_LABEL = 3400;

class WordMap {
  constructor(canvas, onPick) {
    Object.assign(this, { canvas, pen: canvas.getContext("2d"), marked: [], labels: [] });
    this.widths = new Map();
    this.view = new Viewport(canvas, {
      onMove: () => this.redraw(),
      onPoint: (point) => this.point(point && this.wordAt(point, 8)),
      onChoose: (point, reach) => {
        const id = this.wordAt(point, reach);
        if (id !== null) onPick(id);
      },
    });
    // With one language, colour only helps you to keep your bearings: it goes round the middle.
    const { x, y } = this.view;
    const turn = ([left, top]) => Math.atan2(top - y, left - x) / (2 * Math.PI) + 0.5;
    this.colorOf = places.map((place, id) =>
      bilingual ? languageOf(id).position : Math.floor(HUES * turn(place)) % HUES,
    );
    this.dark = matchMedia("(prefers-color-scheme: dark)");
    this.dark.addEventListener("change", () => this.redraw());
  }

  // Join the first word to the others, and label them all before any other word.
  mark(ids) {
    this.marked = ids;
    this.redraw();
  }

  // Go to the first marked word, with the nearer two thirds of its neighbours in view.
  visit() {
    const [[x, y], ...others] = this.marked.map((id) => places[id]);
    const gaps = others.map(([left, top]) => Math.hypot(left - x, top - y)).sort((a, b) => a - b);
    const reach = 1.2 * (gaps[Math.floor(gaps.length / 1.5)] ?? 1);
    this.view.flyTo([[x - reach, y - reach], [x + reach, y + reach]]);
  }

  point(id) {
    if (id === this.pointed) return;
    this.pointed = id;
    this.canvas.style.cursor = id === null ? "" : "pointer";
    this.canvas.title = id === null ? "" : words[id];
    this.redraw();
  }

  wordAt([x, y], reach) {
    const label = this.labels.find((box) => overlap(box, { left: x, top: y, width: 0, height: 0 }));
    if (label) return label.id;
    let found = null;
    places.forEach((place, id) => {
      const [left, top] = this.view.toScreen(place);
      const gap = Math.hypot(left - x, top - y);
      if (gap < reach) [found, reach] = [id, gap];
    });
    return found;
  }

  redraw() {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.draw();
    });
  }

  draw() {
    const { canvas, pen, view } = this;
    canvas.width = view.width * devicePixelRatio;
    canvas.height = view.height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    const style = getComputedStyle(canvas);
    const [ink, paper] = ["--ink", "--paper"].map((name) => style.getPropertyValue(name));
    Object.assign(this, { ink, paper, family: style.fontFamily });
    this.spots = places.map((place) => view.toScreen(place));
    const inView = (id) => {
      const [x, y] = this.spots[id];
      return x >= 0 && y >= 0 && x <= view.width && y <= view.height;
    };
    const visible = byInterest.filter(inView);
    this.drawDots(visible);
    this.drawMarks();
    this.placeLabels(new Set([...this.marked.filter(inView), ...visible]));
    this.labels.forEach((label) => this.drawLabel(label));
  }

  color(id, forText) {
    const hue = bilingual ? [185, 24][this.colorOf[id]] : (360 * this.colorOf[id]) / HUES;
    const lightness = forText ? (this.dark.matches ? 76 : 27) : 50;
    return `hsl(${hue} ${bilingual ? 75 : 55}% ${lightness}%)`;
  }

  drawDots(ids) {
    const { pen } = this;
    const radius = Math.min(Math.max(110 / Math.sqrt(ids.length), 1.1), 3.2);
    const runs = [];
    for (const id of ids) (runs[this.colorOf[id]] ??= []).push(id);
    pen.globalAlpha = 0.5;
    runs.forEach((run) => {
      pen.fillStyle = this.color(run[0], false);
      for (const id of run) {
        const [x, y] = this.spots[id];
        // Squares are much quicker to draw, and tiny ones look the same.
        if (radius < 1.5) pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
        else pen.fill(this.circle(id, radius));
      }
    });
    pen.globalAlpha = 1;
  }

  drawMarks() {
    const { pen, marked, spots } = this;
    pen.strokeStyle = pen.fillStyle = this.ink;
    pen.globalAlpha = 0.22;
    pen.beginPath();
    for (const id of marked) {
      pen.moveTo(...spots[marked[0]]);
      pen.lineTo(...spots[id]);
    }
    pen.stroke();
    pen.globalAlpha = 1;
    marked.forEach((id, position) => pen.fill(this.circle(id, position ? 3 : 5)));
    if (this.pointed in spots) pen.stroke(this.circle(this.pointed, 7));
  }

  circle(id, radius) {
    const path = new Path2D();
    path.arc(...this.spots[id], radius, 0, 2 * Math.PI);
    return path;
  }

  // Greedily, in order of importance: above the dot if there is room, else below or beside it.
  placeLabels(ids) {
    const { width: right, height: bottom } = this.view;
    const controls = [byId("zoom"), byId("legend")].map((node) => ({
      left: node.offsetLeft, top: node.offsetTop, width: node.offsetWidth, height: node.offsetHeight,
    }));
    const taken = [...controls];
    const isFree = (box) =>
      box.left >= 0 && box.top >= 0 && box.left + box.width <= right &&
      box.top + box.height <= bottom && !taken.some((other) => overlap(box, other));
    const most = (right * bottom) / PIXELS_PER_LABEL;
    const tried = new Set();
    for (const id of ids) {
      if (taken.length > most) break;
      const [x, y] = this.spots[id];
      const eager = this.marked.includes(id) || ids.size < 3 * most;
      // Measuring text is slow, so in a crowd try one word a patch, and only if anything would fit.
      const patch = (x >> 4) * 4096 + (y >> 4);
      if (!eager && tried.has(patch)) continue;
      tried.add(patch);
      if (!eager && !isFree({ left: x - 12, top: y - LABEL_HEIGHT, width: 24, height: 20 })) continue;
      const label = this.measure(id);
      const { width, height } = label;
      const corners = [[x - width / 2, y - height - 2]];
      if (eager) {
        corners.push([x - width / 2, y + 3], [x + 3, y - height / 2], [x - width - 3, y - height / 2]);
      }
      const box = corners.map(([left, top]) => ({ ...label, left, top })).find(isFree);
      if (box) taken.push(box);
    }
    this.labels = taken.slice(controls.length);
  }

  measure(id) {
    const position = this.marked.indexOf(id);
    const slant = languageOf(id).position ? "italic" : "";
    const size = position === 0 ? "700 19px" : position > 0 ? "700 14px" : "13px";
    const font = `${slant} ${size} ${this.family}`;
    const letters = [...words[id]];
    const text = letters.slice(0, LONGEST_LABEL).join("") + (letters.length > LONGEST_LABEL ? "…" : "");
    if (!this.widths.has(font + text)) {
      this.pen.font = font;
      this.widths.set(font + text, this.pen.measureText(text).width);
    }
    const height = LABEL_HEIGHT + (position === 0 ? 8 : 0);
    return { id, text, font, width: this.widths.get(font + text) + 10, height };
  }

  drawLabel({ id, text, font, left, top, width, height }) {
    const fillStyle = this.marked.includes(id) && !bilingual ? this.ink : this.color(id, true);
    const halo = { strokeStyle: this.paper, lineWidth: 3.5, lineJoin: "round" };
    Object.assign(this.pen, { font, fillStyle, textAlign: "center", textBaseline: "middle", ...halo });
    this.pen.strokeText(text, left + width / 2, top + height / 2);
    this.pen.fillText(text, left + width / 2, top + height / 2);
  }
}

function overlap(a, b) {
  return a.left < b.left + b.width && b.left < a.left + a.width &&
    a.top < b.top + b.height && b.top < a.top + a.height;
}
