// Building elements. Text only ever goes in as text nodes, so no word is read as markup.

const byId = (id) => document.getElementById(id);
const grouped = (number) => number.toLocaleString("en");

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

function element(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function shape(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const hint = (text) => element("p", { class: "hint" }, text);
const notAmongWords = (text) => `“${text}” is not among these words.`;

// The second language, or the second curve, takes the second colour.
const tone = (position) => (position ? "second" : "");

// A word, kept apart from the writing direction of what surrounds it.
function wordLabel(id) {
  return element("bdi", { lang: languageOf(id).code }, words[id]);
}

function glossLabel(id) {
  const gloss = glossOf(id);
  if (!gloss) return "";
  const look = gloss.isSure ? { class: "gloss" } : { class: "gloss doubtful", title: "Doubtful" };
  return element("span", { ...look, lang: languages[1].code, dir: "auto" }, gloss.text);
}
