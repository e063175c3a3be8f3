// Puts the parts together. The current word is kept in the address, so Back and links work.

const NEIGHBORS = bilingual ? 7 : 12;
const map = new WordMap(byId("map"), select);
const heat = new HeatMap(byId("heat"));

const addressOf = (id) => `#${languageOf(id).position}/${encodeURIComponent(words[id])}`;
let current;

function select(id) {
  show(id);
  map.visit();
  location.hash = addressOf(id);
}

function followAddress() {
  if (addressOf(current) === location.hash) return;
  const id = words.findIndex((_, other) => addressOf(other) === location.hash);
  show(id < 0 ? openingWord() : id);
  if (id < 0) map.view.flyTo(places);
  else map.visit();
}

function show(id) {
  current = id;
  const own = languageOf(id);
  const rankings = languages.map((language) => nearest(vectorOf(id), language, NEIGHBORS, [id]));
  const count = own.counts && `count in the text: ${grouped(own.counts[rankOf(id)])}`;
  byId("current").replaceChildren(wordLabel(id));
  byId("frequency").textContent = [bilingual && own.name, count].filter(Boolean).join(" · ");
  byId("neighbors").replaceChildren(
    ...languages.flatMap(({ name, position }) => [
      element("h3", { class: tone(position) }, bilingual ? `Nearest in ${name}` : "Nearest words"),
      ranking(rankings[position]),
    ]),
  );
  const best = (most) =>
    [id, ...rankings.flatMap((hits) => hits.slice(0, most).map((hit) => hit.id))];
  map.mark(best(bilingual ? 5 : 10));
  heat.suggest(best(bilingual ? 3 : 5));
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
    const number = element("span", { class: "score" }, score.toFixed(3));
    return element("li", {}, element("button", attributes, wordLabel(id), number));
  });
  return element("ol", { class: "ranking" }, ...items);
}

// The longest of a few common words, as it is the likeliest to mean something by itself.
function openingWord() {
  const common = byInterest.slice(0, 20).filter((id) => !languageOf(id).position);
  return common.reduce((best, id) => (words[id].length > words[best].length ? id : best));
}

function showSummary() {
  const sizes = languages.map(({ name, shown, total, counts }) => {
    const noun = bilingual ? `${name} words` : "words";
    if (shown === total) return `${grouped(total)} ${noun}`;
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
    if (unknown) result = hint(`“${unknown.text}” is not among these words.`);
    else if (boxes.every((box) => box.text)) result = ranking(analogy(...ids, 5));
    byId("answers").replaceChildren(result);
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
  heat.choose([...heat.ids, id]);
});
byId("heat-follow").onclick = () => heat.choose(null);
byId("heat-clear").onclick = () => heat.choose([]);
byId("zoom-in").onclick = () => map.view.zoom(1.8);
byId("zoom-out").onclick = () => map.view.zoom(1 / 1.8);
byId("zoom-all").onclick = () => map.view.flyTo(places);
byId("about").append(...languages.flatMap(aboutSections));
addEventListener("hashchange", followAddress);
showSummary();
setUpAnalogy();
show(openingWord());
if (location.hash) followAddress();
