// As many of the map's labels as fit without touching.

const LABEL_HEIGHT = 22; // room for Khmer's stacked letters
const LONGEST_LABEL = 30;
const PIXELS_PER_LABEL = 3400;

class Labels {
  constructor(pen) {
    const family = getComputedStyle(pen.canvas).fontFamily;
    Object.assign(this, { pen, family, boxes: [], widths: new Map() });
  }

  at(left, top) {
    return this.boxes.find((box) => overlap(box, { left, top, width: 0, height: 0 }));
  }

  // Greedily, in the order given: above the dot if there is room, else below or beside it.
  place(ids, { spots, marked, view }) {
    const controls = [byId("zoom"), byId("legend")].map(boxOf);
    const taken = [...controls];
    const isFree = (box) =>
      box.left >= 0 && box.top >= 0 && box.left + box.width <= view.width &&
      box.top + box.height <= view.height && !taken.some((other) => overlap(box, other));
    const most = (view.width * view.height) / PIXELS_PER_LABEL;
    const tried = new Set();
    for (const id of ids) {
      if (taken.length > most) break;
      const [x, y] = spots[id];
      const crowded = ids.size > 3 * most && !marked.includes(id);
      if (crowded) {
        // Measuring text is slow, so try one word a patch, and only if a tiny label would fit.
        const patch = (x >> 4) * 4096 + (y >> 4);
        if (tried.has(patch)) continue;
        tried.add(patch);
        if (!isFree({ left: x - 12, top: y - LABEL_HEIGHT, width: 24, height: 20 })) continue;
      }
      const label = this.measure(id, marked.indexOf(id));
      const { width, height } = label;
      const corners = [
        { left: x - width / 2, top: y - height - 2 },
        { left: x - width / 2, top: y + 3 },
        { left: x + 3, top: y - height / 2 },
        { left: x - width - 3, top: y - height / 2 },
      ];
      const box = corners.slice(0, crowded ? 1 : 4).map((at) => ({ ...label, ...at })).find(isFree);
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

  draw(colorOf, halo) {
    const { pen } = this;
    Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
    Object.assign(pen, { strokeStyle: halo, lineWidth: 3.5, lineJoin: "round" });
    for (const { id, text, font, left, top, width, height } of this.boxes) {
      Object.assign(pen, { font, fillStyle: colorOf(id) });
      pen.strokeText(text, left + width / 2, top + height / 2);
      pen.fillText(text, left + width / 2, top + height / 2);
    }
  }
}

function boxOf({ offsetLeft: left, offsetTop: top, offsetWidth: width, offsetHeight: height }) {
  return { left, top, width, height };
}

function overlap(a, b) {
  return a.left < b.left + b.width && b.left < a.left + a.width &&
    a.top < b.top + b.height && b.top < a.top + a.height;
}
