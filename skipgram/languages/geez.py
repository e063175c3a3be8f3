"""The Ge'ez script, in which a letter is a syllable and Unicode gives a consonant a row of 8."""

from skipgram.languages.memo import Memo

_BLOCKS = ("\u1200\u135a", "\u1380\u138f", "\u2d80\u2dde", "\uab01\uab2e", "\U0001e7e0\U0001e7fe")

_VOWELS = "əuiaeɨo"  # the seven orders
_WA, _OA = "ʷ", "ɔ"  # the eighth place of a row holds one of these
_ROWS_WITH_OA = "ሀቀኀከወየገፀ"
# A rounded row, such as ቈ, is its plain consonant with the vowels wə, wi, wa, we and wɨ.
_ROUNDED_ROWS = dict(zip("ቈቘኈኰዀጐ", "ቀቐኀከኸገ"))
_ROUNDED_VOWELS = {0: "ɵ", 2: "ʏ", 3: _WA, 4: "ø", 5: "ʉ"}
# The Gurage letters: a row of seven, and from U+1E7E8 on rounded ones. A gap has no letter.
_GURAGE_ROW = "\U0001e7e0"
_GURAGE_ROUNDED = list(zip("ሐሐሐሐ መመ ቀቀቀበበከከከገገገፈፈፐፐ", "ɵʏøʉ ʏø ʏøʉʏøʏøʉʏøʉʏøʏø"))


def is_letter(character: str) -> bool:
    return any(block[0] <= character <= block[1] for block in _BLOCKS)


def split_syllables(text: str) -> str:
    """Write each syllable as a consonant (the first letter of its row) and a vowel.

    >>> split_syllables("ሰበረ ሰባሪ ቋ ok")
    'ሰəበəረə ሰəበaረi ቀʷ ok'
    """
    return text.translate(_SPLIT)


def consonants(text: str) -> str:
    """Leave out the vowels. In Semitic languages, what remains holds a word's root.

    >>> consonants("ሰበረ ሰባሪ ስቡር")
    'ሰበረ ሰበረ ሰበረ'
    """
    return text.translate(_CONSONANT)


def _split(code: int) -> str:
    letter = chr(code)
    if "ሀ" <= letter <= "ፗ" and letter.isalpha():
        row, order = chr(code - code % 8), code % 8
        if row in _ROUNDED_ROWS:
            return _ROUNDED_ROWS[row] + _ROUNDED_VOWELS[order]
        if order < 7:
            return row + _VOWELS[order]
        if letter == "ኧ":  # in the place of wa, but the plain first vowel
            return "አɛ"
        return row + (_OA if row in _ROWS_WITH_OA else _WA)
    # The letters of other languages, added later, are in shorter rows.
    if "ፘ" <= letter <= "ፚ":
        return "ረመፈ"[code - ord("ፘ")] + "ʲ"
    if "ᎀ" <= letter <= "ᎏ":
        return "መበፈፐ"[code % 16 // 4] + "ɵʏøʉ"[code % 4]
    if "ⶀ" <= letter <= "ⶒ":
        return "ለመረሰሸበተቸነኘአዘደዸጀጠጨጰፐ"[code - ord("ⶀ")] + _OA
    if "ⶓ" <= letter <= "ⶖ":
        return "ጘ" + "ɵʏøʉ"[code - ord("ⶓ")]
    if ("ⶠ" <= letter <= "ⷞ" or "\uab01" <= letter <= "\uab2e") and letter.isalpha():
        return chr(code - code % 8) + _VOWELS[code % 8]
    if 0 <= code - ord(_GURAGE_ROW) < 7:
        return _GURAGE_ROW + _VOWELS[code % 8]
    if 0 <= (place := code - 0x1E7E8) < len(_GURAGE_ROUNDED):
        return "".join(_GURAGE_ROUNDED[place]).strip() or letter
    return letter


_SPLIT = Memo(_split)
_CONSONANT: Memo[int, str] = Memo(lambda code: _split(code)[0])


def same_rows(variant: str, usual: str) -> str:
    """Spelling rules that make the seven orders of one consonant those of another.

    >>> same_rows("ሠ", "ሰ")
    'ሠሰ ሡሱ ሢሲ ሣሳ ሤሴ ሥስ ሦሶ '
    """
    return "".join(f"{chr(ord(variant) + n)}{chr(ord(usual) + n)} " for n in range(7))
