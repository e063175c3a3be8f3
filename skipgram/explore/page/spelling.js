// From what was typed to the words on the page. Only a spelling of a word ever stands for it.

const [EXACT, FOLDED, UNMARKED, STARTS, HOLDS] = [0, 1, 2, 3, 4];

const translate = (word, table) =>
  Array.from(word.normalize("NFC"), (letter) => table[letter] ?? letter).join("").normalize("NFC");

// What all spellings of a word share, and that without case or marks. The tables are the library's.
const fold = (word, language) => translate(word, language.folds).replaceAll(" ", "_");
const bare = (key) => translate(key.toLowerCase(), contents.bareLetters);

let keys; // made at the first search, so that the page opens sooner
const keyOf = (id) => (keys ??= words.map((word, i) => bare(fold(word, languageOf(i)))))[id];

// Texts quote foreign words, such as "health" in Tigrinya. The script tells most of them.
const isLatin = (word) => /\p{Script=Latin}/u.test(word);
const writtenInLatin = languages.map(({ start, end }) => {
  const commonest = words.slice(start, Math.min(end, start + 100));
  return commonest.filter(isLatin).length > commonest.length / 2;
});
const isStray = (id) => isLatin(words[id]) !== writtenInLatin[languageOf(id).position];

// The words that hold the text, likeliest first. `spelled` are those that it is a spelling of.
// Where both languages have a word, the `preferred` one wins, or else the one that uses it more.
function matches(text, count, preferred) {
  const folded = languages.map((language) => fold(text, language));
  const wanted = folded.map(bare);
  function closeness(id) {
    const language = languageOf(id);
    const [key, typed] = [wanted[language.position], folded[language.position]];
    if (keyOf(id) !== key) return keyOf(id).startsWith(key) ? STARTS : HOLDS;
    if (words[id].normalize("NFC") === text.normalize("NFC")) return EXACT;
    if (fold(words[id], language) === typed) return FOLDED;
    return typed.toLowerCase() === key ? UNMARKED : STARTS; // other marks make another word
  }
  const tiers = [[], [], [], [], []];
  for (const id of byFrequency) {
    if (keyOf(id).includes(wanted[languageOf(id).position])) tiers[closeness(id)].push(id);
  }
  const doubt = (id) => (languageOf(id) === preferred ? 0 : isStray(id) ? 2 : 1);
  const spelled = tiers.slice(0, STARTS).flat().sort((a, b) => doubt(a) - doubt(b));
  return { ids: [...spelled, ...tiers.slice(STARTS).flat()].slice(0, count), spelled };
}

function nearSpellings(text, count) {
  const wanted = languages.map((language) => bare(fold(text, language)));
  const most = text.length > 4 ? 2 : 1;
  return byFrequency
    .filter((id) => Math.abs(keyOf(id).length - wanted[languageOf(id).position].length) <= most)
    .map((id) => ({ id, edits: editDistance(keyOf(id), wanted[languageOf(id).position]) }))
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
