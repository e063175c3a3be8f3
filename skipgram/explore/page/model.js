// The words and their vectors. A word is known by its place in `words`, where each language is
// one run, most frequent first.

const contents = JSON.parse(byId("contents").textContent);
const { words, dim, places, languages } = contents;
const bilingual = languages.length > 1;
const { vectors, decimals } = decodeVectors(contents.vectors);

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

// At unit length. A large page has one byte for a number, which leaves two decimals of a cosine.
function decodeVectors(text) {
  const bytes = atob(text);
  const vectors = new Float32Array(words.length * dim);
  const size = bytes.length / vectors.length;
  for (let i = 0; i < vectors.length; i++) {
    const high = (bytes.charCodeAt(size * i + size - 1) << 24) >> 16;
    vectors[i] = size === 2 ? high | bytes.charCodeAt(2 * i) : high;
  }
  for (let start = 0; start < vectors.length; start += dim) {
    let squares = 0;
    for (let i = start; i < start + dim; i++) squares += vectors[i] ** 2;
    for (let i = start; i < start + dim; i++) vectors[i] /= Math.sqrt(squares) || 1;
  }
  return { vectors, decimals: size + 1 };
}

const vectorOf = (id) => vectors.subarray(id * dim, (id + 1) * dim);

function dot(vector, id) {
  let total = 0;
  for (let k = 0, start = id * dim; k < dim; k++) total += vector[k] * vectors[start + k];
  return total;
}

// The `count` words of a language with the highest cosine to `vector`, as {id, score}.
function nearest(vector, language, count, isWanted = () => true) {
  const length = Math.hypot(...vector) || 1;
  const best = [];
  for (let id = language.start; id < language.end; id++) {
    const score = dot(vector, id) / length;
    if ((best.length === count && score <= best[count - 1].score) || !isWanted(id)) continue;
    best.push({ id, score });
    best.sort((a, b) => b.score - a.score).splice(count);
  }
  return best;
}

const stemsOf = (id) => languageOf(id).stems[rankOf(id)];

function areForms(id, other) {
  const isShared = (stem) => stemsOf(id).includes(stem);
  return id !== other && languageOf(id) === languageOf(other) && stemsOf(other).some(isShared);
}

// A word's neighbours in a language, and apart from them its own forms that are at least as near.
function neighborsAndForms(id, language, count) {
  const isForm = (other) => areForms(id, other);
  const others = nearest(vectorOf(id), language, count, (other) => other !== id && !isForm(other));
  const least = others.length < count ? -1 : others.at(-1).score;
  const forms = nearest(vectorOf(id), language, Infinity, isForm);
  return { others, forms: forms.filter(({ score }) => score >= least) };
}

function analogy(a, b, c, count) {
  const [x, y, z] = [a, b, c].map(vectorOf);
  // "a is to its translation as c is to ?" asks for a word of b's language.
  const language = languageOf(languageOf(a) === languageOf(b) ? c : b);
  const vector = y.map((value, k) => value + z[k] - x[k]);
  return nearest(vector, language, count, (id) => ![a, b, c].includes(id));
}
