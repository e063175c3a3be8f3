// The page holds no fonts, so it says which one a reader lacks.

// A browser draws the same box for every letter that it has no font for, as for these non-letters.
const UNASSIGNED = ["\u0378", "\u{1fffd}"];

function canDraw(letters) {
  const pen = document.createElement("canvas").getContext("2d");
  pen.font = `64px ${getComputedStyle(document.body).fontFamily}`;
  const size = (letter) => {
    const ink = pen.measureText(letter);
    return `${[ink.width, ink.actualBoundingBoxAscent, ink.actualBoundingBoxRight]}`;
  };
  const boxes = UNASSIGNED.map(size);
  return [...letters].some((letter) => !boxes.includes(size(letter)));
}

function fontNotices() {
  const advice = (script) =>
    `This device has no font for the ${script} script, so its words show as boxes. ` +
    `Install one, such as Noto Sans ${script}, and start the browser again.`;
  return Object.entries(contents.scripts)
    .filter(([, letters]) => !canDraw(letters))
    .map(([script]) => element("p", { class: "notice", role: "alert" }, advice(script)));
}
