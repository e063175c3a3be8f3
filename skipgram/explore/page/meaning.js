// What a taught word means, for those who cannot read it, and which word to show first.

const SURE_GLOSS = 0.7; // a cosine; below it, four glosses in ten are wrong
const CLOSE_SECOND = 0.04; // any further behind, and "red" would be glossed "red, yellow"
const RARITY_COST = 0.005; // of a cosine, so that "people" comes before "people's"
const [CANDIDATES, FAMILIAR] = [150, 1500]; // common words to open on, and to be their neighbours

// The nearest one or two words of the second language, as {text, isSure}. With none near, null.
function glossOf(id) {
  if (!contents.glosses || languageOf(id).position) return null;
  const merit = (hit) => hit.score - RARITY_COST * Math.log(1 + rankOf(hit.id));
  const [best, ...others] = nearest(vectorOf(id), languages[1], 5)
    .filter(({ score }) => score >= contents.glosses.least)
    .sort((a, b) => merit(b) - merit(a));
  if (!best) return null;
  // A function word has a short vector, whose direction may be chance.
  if (best.score < SURE_GLOSS || contents.glosses.faint.includes(id)) {
    return { text: `${words[best.id]}?`, isSure: false };
  }
  const isWithin = (a, b) => words[a].includes(words[b]) || words[b].includes(words[a]);
  const addsMeaning = ({ id: other, score }) =>
    score >= best.score - CLOSE_SECOND && !isWithin(other, best.id) && !areForms(other, best.id);
  const hits = [best, ...others.filter(addsMeaning).slice(0, 1)];
  return { text: hits.map((hit) => words[hit.id]).join(", "), isSure: true };
}

function glossedWord(id) {
  const gloss = glossOf(id);
  return gloss ? `${words[id]}: ${gloss.text}` : words[id];
}

// A common word with close neighbours, such as a day, a number or a country. With two languages,
// it has a close translation, whose neighbours count.
function tellingWord() {
  const common = byInterest.filter((id) => !languageOf(id).position);
  const isWord = (id) => /^[\p{L}\p{M}]{3,}$/u.test(words[id]) && !isStray(id);
  const candidates = common.filter(isWord).slice(0, CANDIDATES);
  const { start, end } = languages.at(-1);
  const familiar = { start, end: Math.min(end, start + FAMILIAR) };
  const scores = candidates.map((id) => {
    const [twin] = bilingual ? nearest(vectorOf(id), familiar, 1) : [{ id, score: 1 }];
    const isOther = (other) => other !== twin.id && !areForms(twin.id, other);
    const neighbors = nearest(vectorOf(twin.id), familiar, 5, isOther);
    return twin.score * neighbors.reduce((sum, hit) => sum + hit.score, 0);
  });
  return candidates[scores.indexOf(Math.max(...scores))] ?? common[0];
}
