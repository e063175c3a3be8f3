// From what was typed to the words on the page. Only a spelling of a word ever stands for it.

const [EXACT, FOLDED, UNMARKED, STARTS, HOLDS] = [0, 1, 2, 3, 4];

const translate = (word, table) =>
  Array.from(word.normalize("NFC"), (letter) => table[letter] ?? letter).join("").normalize("NFC");

// What all spellings of a word share, and that without case or marks. The tables are the library's.
const fold = (word, language) => translate(word, language.folds).replaceAll(" ", "_");
const bare = (key) => translate(key.toLowerCase(), contents.bareLetters);

let keys; // made at the first search, so that the page opens sooner
const keyOf = (id) => (keys ??= words.map((word, i) => bare(fold(word, languageOf(i)))))[id];

// The words that hold the text, likeliest first. `spelled` are those that it is a spelling of.
function matches(text, count, preferred = languages[0]) {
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
  const isOther = (id) => languageOf(id) !== preferred;
  const spelled = tiers.slice(0, STARTS);
  for (const ids of spelled) ids.sort((a, b) => isOther(a) - isOther(b));
  return { ids: tiers.flat().slice(0, count), spelled: spelled.flat() };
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
