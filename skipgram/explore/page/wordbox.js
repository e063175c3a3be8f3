// A text box that suggests words as you type, and calls `onPick` with the one chosen.

const SUGGESTIONS = 8;

class WordBox {
  constructor(input, onPick) {
    Object.assign(this, { input, onPick, ids: [], active: -1, id: undefined });
    this.list = element("ul", { id: `${input.id}-options`, role: "listbox", hidden: "" });
    const wrapper = element("div", { class: "wordbox" });
    input.replaceWith(wrapper);
    wrapper.append(input, this.list);
    const attributes = {
      role: "combobox",
      "aria-autocomplete": "list",
      "aria-controls": this.list.id,
      "aria-expanded": false,
      autocomplete: "off",
      autocapitalize: "none",
      spellcheck: false,
      dir: "auto",
      oninput: () => this.suggest(),
      onkeydown: (event) => this.press(event),
      onblur: () => this.open(false),
    };
    fill(input, attributes, []);
    // Keep the focus in the box, or the list would close before the click arrived.
    this.list.addEventListener("mousedown", (event) => event.preventDefault());
  }

  get text() {
    return this.input.value.trim();
  }

  suggest() {
    const { ids, same } = this.text ? matches(this.text, SUGGESTIONS) : { ids: [] };
    const missing = this.text !== "" && !ids.length;
    this.id = same;
    this.ids = missing ? nearSpellings(this.text, SUGGESTIONS) : ids;
    this.options = this.ids.map((id) => this.option(id));
    const note = `Not among these words.${this.ids.length ? " Did you mean:" : ""}`;
    const notes = missing ? [element("li", { class: "hint", role: "status" }, note)] : [];
    this.list.replaceChildren(...notes, ...this.options);
    this.open(this.text !== "");
    this.activate(ids.length ? 0 : -1);
  }

  option(id) {
    const { name, position } = languageOf(id);
    return element(
      "li",
      { id: `${this.list.id}-${id}`, role: "option", onclick: () => this.pick(id) },
      wordLabel(id),
      element("small", { class: tone(position) }, bilingual ? name : ""),
    );
  }

  press(event) {
    if (event.isComposing) return; // the keys belong to an input method, as for typing Ge'ez
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      const { active, ids: { length } } = this;
      if (this.list.hidden) this.suggest();
      else if (event.key === "ArrowDown") this.activate(active + 1 < length ? active + 1 : 0);
      else this.activate(active > 0 ? active - 1 : length - 1);
    } else if (event.key === "Enter") {
      if (this.list.hidden) this.suggest();
      if (this.active in this.ids) this.pick(this.ids[this.active]);
    } else if (event.key === "Escape") {
      this.open(false);
    }
  }

  activate(position) {
    this.active = position;
    this.options.forEach((option, i) => option.setAttribute("aria-selected", i === position));
    this.input.setAttribute("aria-activedescendant", this.options[position]?.id ?? "");
  }

  open(isOpen) {
    this.list.hidden = !isOpen;
    this.input.setAttribute("aria-expanded", isOpen);
  }

  pick(id) {
    this.id = id;
    this.input.value = words[id];
    this.open(false);
    this.onPick(id, this);
  }

  clear() {
    this.input.value = "";
    this.id = undefined;
  }
}
