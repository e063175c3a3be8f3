// A text box that suggests words as you type, and calls `onPick` with the one chosen.

const SUGGESTIONS = 8;

class WordBox {
  constructor(input, onPick) {
    Object.assign(this, { input, onPick, ids: [], active: -1 });
    // Tab would stop at a list that scrolls, unless it is told not to.
    const list = { id: `${input.id}-options`, role: "listbox", tabindex: -1, hidden: "" };
    this.list = element("ul", list);
    this.tag = element("small", { id: `${input.id}-language` });
    const wrapper = element("div", { class: "wordbox" });
    input.replaceWith(wrapper);
    wrapper.append(input, this.tag, this.list);
    const attributes = {
      role: "combobox",
      "aria-autocomplete": "list",
      "aria-controls": this.list.id,
      "aria-describedby": this.tag.id,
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

  // Only a word that the text spells is chosen unasked: "owl" must not become "knowledge".
  suggest() {
    const { text, language } = this;
    const { ids, spelled } = text ? matches(text, SUGGESTIONS, language) : { ids: [], spelled: [] };
    this.hold(spelled[0]);
    this.ids = text && !ids.length ? nearSpellings(text, SUGGESTIONS) : ids;
    this.options = this.ids.map((id) => this.option(id));
    const note = `${notAmongWords(text)}${this.ids.length ? " Did you mean:" : ""}`;
    const notes = spelled.length ? [] : [element("li", { class: "hint", role: "status" }, note)];
    this.list.replaceChildren(...notes, ...this.options);
    this.open(text !== "");
    this.activate(spelled.length ? 0 : -1);
  }

  option(id) {
    const { name, position } = languageOf(id);
    return element(
      "li",
      { id: `${this.list.id}-${id}`, role: "option", onclick: () => this.pick(id) },
      wordLabel(id),
      glossLabel(id),
      element("small", { class: tone(position) }, bilingual ? name : ""),
    );
  }

  press(event) {
    // These keys belong to an input method, as for typing Ge'ez. Safari says so only by the code.
    if (event.isComposing || event.keyCode === 229) return;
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
    this.options[position]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  open(isOpen) {
    this.list.hidden = !isOpen;
    this.input.setAttribute("aria-expanded", isOpen);
  }

  // The word that the box stands for, or undefined.
  hold(id) {
    this.id = id;
    const language = bilingual && id !== undefined ? languageOf(id) : {};
    this.tag.textContent = language.name ?? "";
    this.tag.className = tone(language.position);
  }

  pick(id) {
    this.hold(id);
    this.language = languageOf(id); // it wins from now on, where both languages have a word
    this.input.value = words[id];
    this.open(false);
    this.onPick(id, this);
  }

  clear() {
    this.input.value = "";
    this.language = undefined;
    this.hold(undefined);
  }
}
