// Where a model came from: its loss curves, settings and data credit.

function aboutSections({ name, curves, facts }) {
  const titled = (title, ...children) =>
    element("section", {}, element("h2", {}, bilingual ? `${title}: ${name}` : title), ...children);
  const entry = ([key, value]) => [element("dt", {}, key), element("dd", {}, value)];
  const lists = Object.entries(facts).flatMap(([title, rows]) => [
    element("h3", {}, title),
    element("dl", {}, ...rows.flatMap(entry)),
  ]);
  const losses = Object.keys(curves).length ? [titled("Loss", ...lossChart(curves))] : [];
  return [...losses, titled("About the model", ...lists)];
}

function lossChart(curves) {
  const [left, right, top, bottom] = [38, 325, 8, 140];
  const series = Object.values(curves);
  const [low, high] = extent(series.flat());
  const epochs = Math.max(...series.map((losses) => losses.length));
  const x = (index) => left + ((right - left) * index) / (epochs - 1);
  const y = (loss) => bottom - ((bottom - top) * (loss - low)) / (high - low || 1);
  const text = (content, at, height, anchor) =>
    shape("text", { x: at, y: height, "text-anchor": anchor }, content);

  const levels = [low, (low + high) / 2, high].flatMap((loss) => [
    shape("line", { x1: left, x2: right, y1: y(loss), y2: y(loss) }),
    text(loss.toPrecision(3), left - 6, y(loss) + 4, "end"),
  ]);
  const lines = series.map((losses, position) => {
    const points = losses.map((loss, index) => `${x(index)},${y(loss)}`).join(" ");
    return shape("polyline", { class: tone(position), points });
  });
  const axis = [
    text(1, left, bottom + 16, "start"),
    text("epoch", (left + right) / 2, bottom + 16, "middle"),
    text(epochs, right, bottom + 16, "end"),
  ];
  const legend = Object.entries(curves).map(([name, losses], position) =>
    element("span", { class: `key ${tone(position)}` }, `${name} ${losses.at(-1).toPrecision(4)}`),
  );
  const frame = { viewBox: "0 0 330 162", role: "img", "aria-label": "Loss after each epoch" };
  return [
    shape("svg", frame, ...levels, ...lines, ...axis),
    element("p", { class: "hint" }, "Lower is better.", ...legend),
  ];
}
