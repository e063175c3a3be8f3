// The cosines between chosen words. It follows the current word until the reader edits it.

const MOST_COMPARED = 12;

class HeatMap {
  constructor(table, notice) {
    Object.assign(this, { table, notice, suggested: [], chosen: null });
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
    this.chosen = ids;
    this.draw();
  }

  add(id) {
    if (this.ids.includes(id)) {
      this.notice.textContent = `“${words[id]}” is here already.`;
    } else if (this.ids.length === MOST_COMPARED) {
      this.notice.textContent = `${MOST_COMPARED} words fit. Remove one to add “${words[id]}”.`;
    } else {
      this.choose([...this.ids, id]);
    }
  }

  draw() {
    const numbers = this.ids.map((_, i) => element("th", { scope: "col" }, i + 1));
    const rows = this.ids.map((id, i) =>
      element("tr", {}, this.heading(id, i), ...this.ids.map((other) => this.cell(id, other))),
    );
    this.table.replaceChildren(element("tr", {}, element("th"), ...numbers), ...rows);
    this.table.style.setProperty("--columns", rows.length);
    this.notice.textContent = "";
  }

  heading(id, position) {
    const remove = () => {
      this.choose(this.ids.filter((other) => other !== id));
      (this.table.querySelectorAll("button")[position] ?? byId("heat-follow")).focus();
    };
    const attributes = { title: `Remove ${words[id]}`, onclick: remove };
    const button = element("button", attributes, position + 1, wordLabel(id), glossLabel(id));
    return element("th", { scope: "row", class: tone(languageOf(id).position) }, button);
  }

  cell(id, other) {
    const score = dot(vectorOf(id), other);
    const lightness = 97 - 72 * Math.abs(score) ** 1.5;
    const background = `hsl(${score < 0 ? "24 75%" : "185 50%"} ${lightness}%)`;
    const attributes = {
      style: `background: ${background}; color: ${lightness < 40 ? "#fff" : "#10181c"}`,
      title: `${words[id]}, ${words[other]}: ${score.toFixed(decimals)}`,
    };
    const number = score.toFixed(2).replace("0.", ".").replace("1.00", "1");
    return element("td", attributes, number);
  }
}
