// Puts the parts together. The current word is kept in the address, so Back and links work.

const NEIGHBORS = bilingual ? 7 : 12;
const map = new WordMap(byId("map"), selectOnMap);
const heat = new HeatMap(byId("heat"), byId("heat-notice"));

const addressOf = (id) => `#${languageOf(id).position}/${encodeURIComponent(words[id])}`;
const heading = document.title;
const openingWord = tellingWord();
let current;

function select(id) {
  show(id);
  map.visit();
  location.hash = addressOf(id);
}

// On a phone the word's lists are above the map, and a change in their height must not move it.
function selectOnMap(id, byTouch) {
  const top = () => byId("map").getBoundingClientRect().top;
  const [before, height] = [top(), byId("word").offsetHeight];
  show(id);
  if (top() < before) byId("word").style.minHeight = `${height}px`;
  scrollBy(0, top() - before);
  if (!byTouch) map.visit(); // what is under a finger stays there
  location.hash = addressOf(id);
}

// People type and edit addresses too, so any spelling of the word will do, escaped or not.
function followAddress() {
  if (addressOf(current) === location.hash) return;
  const [, position, text] = unescaped(location.hash).match(/^#?(?:([01])\/)?(.*)/s);
  const language = languages[position];
  const [id] = text ? matches(text, 0, language).spelled : [];
  show(id ?? openingWord);
  if (id !== undefined) return map.visit();
  byId("notice").textContent = text && notAmongWords(text);
  map.view.flyTo(places);
}

function unescaped(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // a per cent sign that stands for itself
  }
}

function show(id) {
  current = id;
  document.title = `${words[id]} · ${heading}`;
  const own = languageOf(id);
  const count = own.counts && `count in the text: ${grouped(own.counts[rankOf(id)])}`;
  byId("notice").textContent = "";
  byId("current").replaceChildren(wordLabel(id));
  byId("meaning").replaceChildren(glossLabel(id));
  byId("frequency").textContent = [bilingual && own.name, count].filter(Boolean).join(" · ");
  byId("caption").replaceChildren(wordLabel(id), " ", glossLabel(id));
  byId("word").style.minHeight = "";
  byId("word").scrollTop = 0;

  const found = languages.map((language) => neighborsAndForms(id, language, NEIGHBORS));
  const rankings = found.map(({ others }) => others);
  const lists = languages.flatMap(({ name, position }) => [
    element("h3", { class: tone(position) }, bilingual ? `Nearest in ${name}` : "Nearest words"),
    ranking(rankings[position]),
  ]);
  const { forms } = found[own.position];
  const formsHeading = element("h3", { class: tone(own.position) }, "Its own forms, by spelling");
  byId("neighbors").replaceChildren(...lists);
  byId("forms").replaceChildren(...(forms.length ? [formsHeading, ranking(forms)] : []));

  // The best of each language, then the second best, with translations first.
  const turns = own.position ? rankings : [...rankings].reverse();
  const best = (most) =>
    Array.from({ length: most }, (_, rank) => turns.flatMap((hits) => hits[rank]?.id ?? [])).flat();
  map.mark([id, ...best(bilingual ? 5 : 10)]);
  heat.suggest([id, ...best(bilingual ? 3 : 5)]);
}

function ranking(hits) {
  const items = hits.map(({ id, score }) => {
    const attributes = {
      class: tone(languageOf(id).position),
      style: `--bar: ${100 * Math.max(score, 0)}%`,
      onclick: () => {
        select(id);
        byId("current").focus(); // the button is gone, and Tab should go on from the new word
      },
      onmouseenter: () => map.point(id),
      onmouseleave: () => map.point(null),
    };
    const number = element("span", { class: "score" }, score.toFixed(decimals));
    const button = element("button", attributes, wordLabel(id), glossLabel(id), number);
    return element("li", {}, button);
  });
  return element("ol", { class: "ranking" }, ...items);
}

function showSummary() {
  const sizes = languages.map(({ name, position, shown, total, counts }) => {
    const noun = bilingual ? `${name} words` : "words";
    if (shown === total) return `${grouped(total)} ${noun}`;
    if (position && contents.glosses) {
      return `${grouped(shown)} of ${grouped(total)} ${noun} (translations and common words)`;
    }
    const part = counts ? `${grouped(shown)} most frequent` : `first ${grouped(shown)}`;
    return `the ${part} of ${grouped(total)} ${noun} (${grouped(total - shown)} are left out)`;
  });
  byId("summary").textContent = [...sizes, `${dim} dimensions`].join(" · ");
  if (!bilingual) return;
  const key = ({ name, position }) =>
    element("span", { class: `key ${tone(position)}` }, `● ${name}`);
  byId("legend").append(...languages.map(key));
}

function setUpAnalogy() {
  const boxes = ["a", "b", "c"].map((name) => new WordBox(byId(`analogy-${name}`), answer));
  function answer() {
    const unknown = boxes.find((box) => box.id === undefined && box.text);
    const ids = boxes.map((box) => box.id);
    let result = hint("For example, man is to king as woman is to queen.");
    if (unknown) result = hint(notAmongWords(unknown.text));
    else if (boxes.every((box) => box.text)) result = ranking(analogy(...ids, 5));
    const respelled = boxes.filter(({ id, text }) => id !== undefined && words[id] !== text);
    const notes = respelled.map(({ id, text }) => hint(`“${text}” is read as “${words[id]}”.`));
    byId("answers").replaceChildren(result, ...notes);
  }
  byId("analogy").addEventListener("input", answer);
  answer();
}

new WordBox(byId("search"), (id, box) => {
  box.clear();
  select(id);
});
new WordBox(byId("heat-add"), (id, box) => {
  box.clear();
  heat.add(id);
});
byId("heat-follow").onclick = () => heat.choose(null);
byId("heat-clear").onclick = () => heat.choose([]);
byId("zoom-in").onclick = () => map.view.zoom(1.8);
byId("zoom-out").onclick = () => map.view.zoom(1 / 1.8);
byId("zoom-all").onclick = () => map.view.flyTo(places);
byId("about").append(...languages.flatMap(aboutSections));
byId("summary").after(...fontNotices());
// The first click of two changes the page, so the second would land on another word.
// Zooming and removing are meant to be repeated.
const isRepeat = (event) => event.detail > 1 && !event.target.closest("#zoom, #heat");
addEventListener("click", (event) => isRepeat(event) && event.stopPropagation(), { capture: true });
addEventListener("hashchange", followAddress);
showSummary();
setUpAnalogy();
show(openingWord);
if (location.hash) followAddress();
