"""Describe a model to people: as plain text, or as a model card to publish beside its file."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any
from zlib import crc32

from skipgram.corpus.datasets import CATALOGUE
from skipgram.files.saving import Kind
from skipgram.languages.names import find_language
from skipgram.neighbors import ModelSource, WordVectors, as_model

Facts = list[tuple[str, str]]

CREDIT = {
    "dataset_name": "data set",
    "source": "source",
    "license": "licence",
    "copyright": "copyright",
}
_ELSEWHERE = {*CREDIT, "teacher", "sources"}
# The names that model hubs know. Of several, a model takes the last, which asks the most.
_LICENCES = {
    "CC0": "cc0-1.0",
    "MIT": "mit",
    "Apache 2.0": "apache-2.0",
    "Apache-2.0": "apache-2.0",
    "CC BY 4.0": "cc-by-4.0",
    "CC BY-SA 4.0": "cc-by-sa-4.0",
}
_LONGEST_LIST = 8

UNCHANGED_CARD = Kind(
    "a model card as we wrote it", lambda card: card == _sealed(card.rpartition(b"\n\n")[0])
)

_USAGE = """\
## Use

The file is plain JSON, so reading it needs no library:

```python
import json

with open({name}, encoding="utf-8") as file:
    model = json.load(file)
vector = model["E"][model["word2id"][{word}]]
```

The `skipgram` library also finds neighbours, and a word by its other spellings:

```python
import skipgram

print(skipgram.load({name}).most_similar({word}))
```"""

_STATIC_USAGE = """\
## Use

```python
from model2vec import StaticModel

vectors = StaticModel.from_pretrained(".").encode(["a text", "another"])
```

`SentenceTransformer(".")` loads it too. A text's vector is the direction of the mean of its tokens'
rows. A word without a row of its own is cut into pieces."""

_LIMITS = """\
## Limits

The vectors reflect the text that they were trained on, with its topics, mistakes and prejudices.
A word has one vector for all its senses, and the vectors of rare words are the least reliable."""

_TAUGHT = """\
## How it was taught

The words of one language were given vectors near those of their translations in another, by least
squares on sentence pairs. The other language's vectors are {origin}.
A vector's length is its word's weight, so a sentence is the plain sum of its words' vectors."""
_OWN_TEACHER = "trained on those translations alone, and so are rough"
_GIVEN_TEACHER = """\
those of a teacher, {name}.
This model is derived from that one, and inherits its licence and its biases. Check the teacher's
terms before you publish or use it"""


def describe(model: ModelSource) -> dict[str, Facts]:
    """What is known of the model, under headings. Files are named without their folders."""
    model = as_model(model, contexts=False)
    record, terms = model.record, _terms(model)
    overview = {
        "architecture": record.architecture,
        "language": language_name(model),
        "words": len(model),
        "dimensions": model.dim,
        "unseen words": "built from subwords" if record.subwords or record.unseen else "no vectors",
    }
    sections: dict[str, Mapping[str, Any]] = {
        "Model": overview,
        "Data credit": {label: terms.get(key) for key, label in CREDIT.items()},
        "Sources": _sources(model),
        "Teacher": {CREDIT.get(key, key): value for key, value in _teacher(model).items()},
        "Settings": record.settings,
        "Corpus": {key: record.corpus[key] for key in record.corpus if key not in _ELSEWHERE},
        "Training": record.metrics,
    }
    return {title: facts for title, fields in sections.items() if (facts := list(_facts(fields)))}


def language_name(model: WordVectors) -> str | None:
    code = model.tokenizer.language
    language = code and find_language(code)
    return language.name if language else code


def plain_text(model: ModelSource) -> str:
    sections = describe(model)
    width = max(len(name) for facts in sections.values() for name, _ in facts)
    return "\n\n".join(
        "\n".join([title, *(f"  {name:{width}}  {value}" for name, value in facts)])
        for title, facts in sections.items()
    )


def model_card(
    model: ModelSource, name: str, scores: Sequence[Sequence[Sequence[str]]] = ()
) -> str:
    """Markdown for the JSON file called `name`. Each table in `scores` starts with its header."""
    model = as_model(model, contexts=False)
    summary = f"{_escaped(name)} holds vectors of {model.dim} numbers for {len(model):,} words."
    parts = _opening([model], ["tags: [word-embeddings, skip-gram]"], summary)
    if scores:
        parts += ["## Scores", "In per cent.", *map(_table, scores)]
    word = next(filter(str.isalpha, model.words), model.words[0])
    literal = partial(json.dumps, ensure_ascii=False)
    return "\n\n".join([*parts, _USAGE.format(name=literal(name), word=literal(word)), _LIMITS])


def static_card(models: Sequence[WordVectors], tokens: int) -> bytes:
    """The README of a model2vec folder. Its last line shows whether anyone has edited it."""
    metadata = ["library_name: model2vec", "tags: [static-embeddings, sentence-transformers]"]
    summary = (
        f"A static model of {tokens:,} tokens in {models[0].dim} dimensions, "
        "which the `skipgram` library made from the model described below."
    )
    text = "\n\n".join([*_opening(models, metadata, summary), _STATIC_USAGE, _LIMITS])
    return _sealed(text.encode(errors="backslashreplace"))


def _sealed(text: bytes) -> bytes:
    return b"%b\n\n<!-- %08x -->\n" % (text, crc32(text))


def _opening(models: Sequence[WordVectors], metadata: list[str], summary: str) -> list[str]:
    """A card's metadata, title and facts. The first model speaks for all but the languages."""
    model, teacher = models[0], _teacher(models[0])
    codes = [code for each in models if (code := each.tokenizer.language)]
    fields = [f"language: {json.dumps(codes if len(codes) > 1 else codes[0])}"] if codes else []
    if isinstance(licences := _terms(model).get("license"), str):
        if teacher.get("name"):  # its licence binds too, and one that is not known makes "other"
            licences += f"; {teacher.get('license')}"
        fields.append(f"license: {_licence_name(licences)}")
    languages = " and ".join(filter(None, map(language_name, models)))
    parts = [
        "\n".join(["---", *fields, *metadata, "---"]),
        f"# {languages} word vectors" if languages else "# Word vectors",
        summary,
    ]
    if teacher:
        given = _GIVEN_TEACHER.format(name=_escaped(_shown(teacher.get("name"))))
        parts.append(_TAUGHT.format(origin=given if teacher.get("name") else _OWN_TEACHER))
    for title, facts in describe(model).items():
        parts += [f"## {title}", _table([("", ""), *facts])]
    return parts


def _terms(model: WordVectors) -> Mapping[str, Any]:
    """The catalogue knows a corpus's terms better than a model that was saved long ago.

    Only a taught model itself knows which of a language's sources went into it.
    """
    corpus = model.record.corpus
    entry = CATALOGUE.get(str(corpus.get("dataset_name")).lower())
    return {**corpus, **entry.terms()} if entry and not entry.english else corpus


def _sources(model: WordVectors) -> dict[str, str]:
    """The licence, credit and any copyright of each source that the model records."""
    sources = model.record.corpus.get("sources")
    return {
        name: "; ".join(
            str(terms[key]) for key in ("license", "source", "copyright") if terms.get(key)
        )
        for name, terms in (sources.items() if isinstance(sources, Mapping) else ())
        if isinstance(terms, Mapping)
    }


def _teacher(model: WordVectors) -> Mapping[str, Any]:
    """What a taught model records of its teacher. One trained on the spot has no name."""
    teacher = model.record.corpus.get("teacher")
    return teacher if isinstance(teacher, Mapping) else {}


def _licence_name(licences: str) -> str:
    """
    >>> _licence_name("CC BY-SA 4.0; CC0"), _licence_name("CC BY 2.5 ZA; MIT")
    ('cc-by-sa-4.0', 'other')
    """
    named = set(licences.split("; "))
    if not named <= _LICENCES.keys():
        return "other"
    return [name for licence, name in _LICENCES.items() if licence in named][-1]


def _facts(fields: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in fields.items():
        name = prefix + _shown(key).replace("_", " ")
        if isinstance(value, Mapping):
            yield from _facts(value, f"{name}: ")
        elif value is not None and value != []:
            yield name, _shown(value, is_path="file" in name)


def _shown(value: Any, *, is_path: bool = False) -> str:
    """
    >>> _shown([True, 12345, 2024, 0.123456, "/home/me/news.txt"])
    'yes, 12,345, 2024, 0.1235, news.txt'
    >>> _shown([9.5, 8, 7, 6, 5, 4, 3, 2, 1.25])
    '9.5, 8, 7 ... 1.25 (9 in all)'
    """
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        if abs(value) >= 1000:
            return f"{value:,.0f}" if isinstance(value, float) or value > 9999 else str(value)
        return f"{value:.4g}"
    if isinstance(value, Mapping):
        return "(" + ", ".join(" ".join(fact) for fact in _facts(value)) + ")"
    if isinstance(value, list | tuple):
        items = [_shown(item, is_path=is_path) for item in value]
        if len(items) > _LONGEST_LIST:
            return f"{', '.join(items[:3])} ... {items[-1]} ({len(items):,} in all)"
        return ", ".join(items)
    text = str(value)
    if is_path or PurePosixPath(text).is_absolute() or PureWindowsPath(text).is_absolute():
        text = PureWindowsPath(text).name  # which knows both kinds of slash
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text)


def _table(rows: Sequence[Sequence[str]]) -> str:
    header, *body = ("| " + " | ".join(map(_escaped, row)) + " |" for row in rows)
    return "\n".join([header, "|---" * len(rows[0]) + "|", *body])


def _escaped(text: str) -> str:
    text = " ".join(text.split()).replace("&", "&amp;").replace("<", "&lt;")
    return re.sub(r"[\\`*_\[\]|~$#>]", r"\\\g<0>", text)
