// The words and their vectors. A word is known by its place in `words`, where each language is
// one run, most frequent first.

const contents = JSON.parse(byId("contents").textContent);
const { words, dim, places, languages } = contents;
const bilingual = languages.length > 1;
const vectors = decodeVectors(contents.vectors);

languages.forEach((language, position) => {
  const start = position ? languages[0].shown : 0;
  Object.assign(language, { position, start, end: start + language.shown });
});

const languageOf = (id) => languages[id < languages[0].end ? 0 : 1];
const rankOf = (id) => id - languageOf(id).start;
const byFrequency = words.map((_, id) => id).sort((a, b) => rankOf(a) - rankOf(b));
// The very commonest words, such as "the", say little about a region of the map, so they go last.
const dull = Math.floor(words.length / 100);
const byInterest = [...byFrequency.slice(dull), ...byFrequency.slice(0, dull)];
let keys; // folded at the first search, so that the page opens sooner
const keyOf = (id) => (keys ??= words.map((word, other) => fold(word, languageOf(other))))[id];

function decodeVectors(text) {
  const bytes = atob(text);
  const values = new Float32Array(bytes.length / 2);
  for (let i = 0; i < values.length; i++) {
    const short = ((bytes.charCodeAt(2 * i + 1) << 24) >> 16) | bytes.charCodeAt(2 * i);
    values[i] = short / 32767;
  }
  return values;
}

const vectorOf = (id) => vectors.subarray(id * dim, (id + 1) * dim);

function dot(vector, id) {
  let total = 0;
  for (let k = 0, start = id * dim; k < dim; k++) total += vector[k] * vectors[start + k];
  return total;
}

// The `count` words of a language with the highest cosine to `vector`, as {id, score}.
function nearest(vector, language, count, skipped) {
  const length = Math.hypot(...vector) || 1;
  const best = [];
  for (let id = language.start; id < language.end; id++) {
    const score = dot(vector, id) / length;
    if ((best.length === count && score <= best[count - 1].score) || skipped.includes(id)) continue;
    best.push({ id, score });
    best.sort((a, b) => b.score - a.score).splice(count);
  }
  return best;
}

function analogy(a, b, c, count) {
  const [x, y, z] = [a, b, c].map(vectorOf);
  // "a is to its translation as c is to ?" asks for a word of b's language.
  const language = languageOf(languageOf(a) === languageOf(b) ? c : b);
  return nearest(y.map((value, k) => value + z[k] - x[k]), language, count, [a, b, c]);
}

// What all spellings of a word share. It also drops accents, which are hard to type.
function fold(word, language) {
  const letters = Array.from(word.normalize("NFC"), (letter) => language.folds[letter] ?? letter);
  return letters.join("").toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "");
}

// Words for what was typed: itself, its other spellings, then words that start with it or hold it.
function matches(text, count) {
  const typed = text.normalize("NFC");
  const folded = languages.map((language) => fold(text, language));
  const tiers = [[], [], [], []];
  for (const id of byFrequency) {
    const key = folded[languageOf(id).position];
    const at = keyOf(id).indexOf(key);
    if (at >= 0) tiers[words[id] === typed ? 0 : keyOf(id) === key ? 1 : at === 0 ? 2 : 3].push(id);
  }
  tiers[0].sort((a, b) => a - b); // for a word of both languages, the first language first
  return { ids: tiers.flat().slice(0, count), same: tiers[0][0] ?? tiers[1][0] };
}

function nearSpellings(text, count) {
  const folded = languages.map((language) => fold(text, language));
  const most = text.length > 4 ? 2 : 1;
  return byFrequency
    .filter((id) => Math.abs(keyOf(id).length - folded[languageOf(id).position].length) <= most)
    .map((id) => ({ id, edits: editDistance(keyOf(id), folded[languageOf(id).position]) }))
    .filter(({ edits }) => edits <= most && edits < text.length)
    .sort((a, b) => a.edits - b.edits)
    .slice(0, count)
    .map(({ id }) => id);
}

function editDistance(first, second) {
  let above = Array.from({ length: second.length + 1 }, (_, j) => j);
  for (let i = 0; i < first.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < second.length; j++) {
      row.push(Math.min(row[j] + 1, above[j + 1] + 1, above[j] + (first[i] !== second[j])));
    }
    above = row;
  }
  return above[second.length];
}
