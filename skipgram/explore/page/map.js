// The map: a dot for every word, and lines from the current word to its neighbours.

const HUES = 24;

class WordMap {
  constructor(canvas, onPick) {
    Object.assign(this, { canvas, pen: canvas.getContext("2d"), marked: [] });
    this.labels = new Labels(this.pen);
    this.view = new Viewport(canvas, {
      onMove: () => this.redraw(),
      onPoint: (point) => this.point(point && this.wordAt(point, 8)),
      onChoose: (point, byTouch) => {
        const id = this.wordAt(point, 14);
        if (id !== null) onPick(id, byTouch);
      },
      onEnter: () => onPick(this.middleWord()),
    });
    canvas.addEventListener("focus", () => this.useKeys(canvas.matches(":focus-visible")));
    canvas.addEventListener("keydown", () => this.useKeys(true));
    canvas.addEventListener("pointerdown", () => this.useKeys(false));
    canvas.addEventListener("blur", () => this.useKeys(false));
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

  // Go to the first marked word, with the next and the nearer two thirds of all in view.
  visit() {
    const [[x, y], ...others] = this.marked.map((id) => places[id]);
    const gaps = others.map(([left, top]) => Math.hypot(left - x, top - y));
    const most = [...gaps].sort((a, b) => a - b)[Math.floor(gaps.length / 1.5)];
    const reach = gaps.length ? Math.max(1.2 * most, gaps[0]) : 1;
    this.view.flyTo([[x - reach, y - reach], [x + reach, y + reach]]);
  }

  useKeys(inUse) {
    byId("keys").hidden = !inUse;
    this.redraw();
  }

  point(id) {
    if (id === this.pointed) return;
    this.pointed = id;
    this.canvas.style.cursor = id === null ? "" : "pointer";
    this.canvas.title = id === null ? "" : glossedWord(id);
    this.redraw();
  }

  wordAt(point, reach) {
    return this.labels.at(...point)?.id ?? this.dotNear(point, reach);
  }

  middleWord() {
    return this.dotNear([this.view.width / 2, this.view.height / 2], Infinity);
  }

  dotNear([x, y], reach) {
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
    this.ink = ink;
    this.spots = places.map((place) => view.toScreen(place));
    const inView = (id) => {
      const [x, y] = this.spots[id];
      return x >= 0 && y >= 0 && x <= view.width && y <= view.height;
    };
    const visible = byInterest.filter(inView);
    this.aimed = byId("keys").hidden ? null : this.middleWord(); // what Enter would pick
    byId("aimed").textContent = words[this.aimed] ?? "";
    this.drawDots(visible);
    this.drawMarks();
    const first = [...this.marked, this.aimed].filter((id) => id !== null && inView(id));
    this.labels.place(new Set([...first, ...visible]), first, this);
    const inked = bilingual ? [] : this.marked;
    this.labels.draw((id) => (inked.includes(id) ? ink : this.color(id, true)), paper, this.spots);
  }

  color(id, forText) {
    const hue = bilingual ? [185, 24][this.colorOf[id]] : (360 * this.colorOf[id]) / HUES;
    const lightness = forText ? (this.dark.matches ? 76 : 27) : bilingual ? 42 : 50;
    return `hsl(${hue} ${bilingual ? 75 : 55}% ${lightness}%)`;
  }

  drawDots(ids) {
    const { pen } = this;
    const spacing = Math.sqrt((this.view.width * this.view.height) / ids.length);
    const radius = clamp(0.12 * spacing, 1, 3.2);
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
    pen.lineWidth = 2.5;
    if (this.aimed in spots) pen.stroke(this.circle(this.aimed, 9));
  }

  circle(id, radius) {
    const path = new Path2D();
    path.arc(...this.spots[id], radius, 0, 2 * Math.PI);
    return path;
  }
}
