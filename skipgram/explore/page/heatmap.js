// The cosines between chosen words. It follows the current word until the reader edits it.

const MOST_COMPARED = 12;
const MOST_WITH_NUMBERS = 8; // beyond this the cells are too narrow, and a tooltip has the number

class HeatMap {
  constructor(table) {
    Object.assign(this, { table, suggested: [], chosen: null });
  }

  get ids() {
    return this.chosen ?? this.suggested;
  }

  suggest(ids) {
    this.suggested = ids;
    this.draw();
  }

  // With null, go back to following the current word.
  choose(ids) {
    this.chosen = ids && [...new Set(ids)].slice(-MOST_COMPARED);
    this.draw();
  }

  draw() {
    const numbers = this.ids.map((_, i) => element("th", { scope: "col" }, i + 1));
    const rows = this.ids.map((id, i) =>
      element("tr", {}, this.heading(id, i), ...this.ids.map((other) => this.cell(id, other))),
    );
    this.table.replaceChildren(element("tr", {}, element("th"), ...numbers), ...rows);
  }

  heading(id, position) {
    const remove = () => {
      this.choose(this.ids.filter((other) => other !== id));
      (this.table.querySelectorAll("button")[position] ?? byId("heat-follow")).focus();
    };
    const attributes = { title: `Remove ${words[id]}`, onclick: remove };
    const button = element("button", attributes, position + 1, wordLabel(id));
    return element("th", { scope: "row", class: tone(languageOf(id).position) }, button);
  }

  cell(id, other) {
    const score = dot(vectorOf(id), other);
    const lightness = 97 - 72 * Math.abs(score) ** 1.5;
    const background = `hsl(${score < 0 ? "24 75%" : "185 50%"} ${lightness}%)`;
    const attributes = {
      style: `background: ${background}; color: ${lightness < 40 ? "#fff" : "#10181c"}`,
      title: `${words[id]}, ${words[other]}: ${score.toFixed(3)}`,
    };
    const number = score.toFixed(2).replace("0.", ".").replace("1.00", "1");
    return element("td", attributes, this.ids.length > MOST_WITH_NUMBERS ? "" : number);
  }
}
