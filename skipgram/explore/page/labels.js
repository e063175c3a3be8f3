// As many of the map's labels as fit without touching.

const LABEL_HEIGHT = 22; // room for Khmer's stacked letters
const LONGEST_LABEL = 30;
const PIXELS_PER_LABEL = 3400;
const DISTANCES = [3, 26, 50, 75, 100, 130]; // from its dot, for a label that must find room

class Labels {
  constructor(pen) {
    const family = getComputedStyle(pen.canvas).fontFamily;
    Object.assign(this, { pen, family, boxes: [], widths: new Map() });
  }

  at(left, top) {
    return this.boxes.find((box) => overlap(box, { left, top, width: 0, height: 0 }));
  }

  // Greedily, in the order given: above the dot if there is room, else below or beside it.
  // The labels of the `first` words move as far from their dots as they must.
  place(ids, first, { spots, marked, view }) {
    const controls = ["zoom", "legend", "keys", "caption"].map(byId).map(boxOf);
    const taken = [...controls];
    const isFree = (box) =>
      box.left >= 0 && box.top >= 0 && box.left + box.width <= view.width &&
      box.top + box.height <= view.height && !taken.some((other) => overlap(box, other));
    const most = (view.width * view.height) / PIXELS_PER_LABEL;
    const tried = new Set();
    for (const id of ids) {
      const isFirst = first.includes(id);
      if (taken.length > most && !isFirst) break;
      const [x, y] = spots[id];
      const crowded = ids.size > 3 * most && !isFirst;
      if (crowded) {
        // Measuring text is slow, so try one word a patch, and only if a tiny label would fit.
        const patch = (x >> 4) * 4096 + (y >> 4);
        if (tried.has(patch)) continue;
        tried.add(patch);
        if (!isFree({ left: x - 12, top: y - LABEL_HEIGHT, width: 24, height: 20 })) continue;
      }
      const label = this.measure(id, marked.indexOf(id));
      const distances = isFirst ? DISTANCES : DISTANCES.slice(0, 1);
      const boxes = distances.flatMap((distance) => boxesAround(label, x, y, distance));
      const box = (crowded ? boxes.slice(0, 1) : boxes).find(isFree);
      if (box) taken.push(box);
    }
    this.boxes = taken.slice(controls.length);
  }

  // `mark` is 0 for the current word, higher for its neighbours, and -1 for the rest.
  measure(id, mark) {
    const size = mark === 0 ? "700 19px" : mark > 0 ? "700 14px" : "13px";
    const font = `${languageOf(id).position ? "italic" : ""} ${size} ${this.family}`;
    const letters = [...words[id]];
    const isLong = letters.length > LONGEST_LABEL;
    const text = isLong ? `${letters.slice(0, LONGEST_LABEL).join("")}…` : words[id];
    if (!this.widths.has(font + text)) {
      this.pen.font = font;
      this.widths.set(font + text, this.pen.measureText(text).width);
    }
    const height = LABEL_HEIGHT + (mark === 0 ? 8 : 0);
    return { id, text, font, width: this.widths.get(font + text) + 10, height };
  }

  draw(colorOf, halo, spots) {
    const { pen } = this;
    for (const { id, left, top, width, height, distance } of this.boxes) {
      if (distance === DISTANCES[0]) continue;
      const [x, y] = spots[id];
      const end = [clamp(x, left, left + width), clamp(y, top, top + height)];
      Object.assign(pen, { strokeStyle: colorOf(id), lineWidth: 0.5 });
      pen.stroke(new Path2D(`M ${x} ${y} L ${end}`));
    }
    Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
    Object.assign(pen, { strokeStyle: halo, lineWidth: 3.5, lineJoin: "round" });
    for (const { id, text, font, left, top, width, height } of this.boxes) {
      Object.assign(pen, { font, fillStyle: colorOf(id) });
      pen.strokeText(text, left + width / 2, top + height / 2);
      pen.fillText(text, left + width / 2, top + height / 2);
    }
  }
}

function boxesAround(label, x, y, distance) {
  const { width, height } = label;
  const [left, middle, right] = [x - width - distance, x - width / 2, x + distance];
  const [above, level, below] = [y - height - distance, y - height / 2, y + distance];
  const sides = [[middle, above], [middle, below], [right, level], [left, level]];
  const corners = [[right, above], [left, above], [right, below], [left, below]];
  return [...sides, ...corners].map(([left, top]) => ({ ...label, left, top, distance }));
}

function boxOf({ offsetLeft: left, offsetTop: top, offsetWidth: width, offsetHeight: height }) {
  return { left, top, width, height };
}

function overlap(a, b) {
  return a.left < b.left + b.width && b.left < a.left + a.width &&
    a.top < b.top + b.height && b.top < a.top + a.height;
}
