"""A cheap guess at a text's language, from its script or its commonest words."""

import re
from collections import Counter

_SAMPLE = 800
_SCRIPTS = {
    "ko": "\uac00-\ud7a3",
    "zh": "\u3400-\u9fff\u3041-\u30ff",
    "ru": "\u0400-\u04ff",
    "ar": "\u0600-\u06ff",
    "he": "\u0590-\u05ff",
    "el": "\u0370-\u03ff",
    "th": "\u0e00-\u0e7f",
    "hi": "\u0900-\u097f",
    "bn": "\u0980-\u09ff",
    "ta": "\u0b80-\u0bff",
}
_SCRIPT_RUNS = {language: re.compile(f"[{letters}]+") for language, letters in _SCRIPTS.items()}
# Languages that share a script, and the letters that set them apart.
_RELATIVES = {
    "zh": {"ja": "のにはをたがでとしてる"},
    "ru": {"uk": "їєі", "sr": "ђћјљњ"},
    "ar": {"ur": "ےٹڈں", "fa": "پچژگی"},
}
_COMMON_WORDS = {
    "en": "the and of to that with for was are this from have has been which will its were",
    "de": "der die und das nicht mit von den ist ein eine auf für sich dem auch im zu",
    "fr": "le les des et est une dans pour qui sur pas du au avec sont cette",
    "es": "el los las y del por con una para más como pero sus fue",
    "pt": "os não uma com para do da dos das em ao mais foi são",
    "it": "il di che per non della gli sono è nel alla più anche dei",
    "nl": "het een van niet zijn voor dat op ook aan wordt bij naar",
    "sv": "och att är för som inte på till av från ett",
    "da": "og at er ikke på til af fra blev efter nogle",
    "no": "og at er ikke på til av fra ble etter noen",
    "pl": "się nie na jest że oraz przez dla w z od jak",
    "cs": "se na je že pro ve jako které podle také ale",
    "tr": "ve bir bu için ile olarak daha olan çok gibi",
    "id": "yang dan dengan untuk dari ini itu tidak akan pada",
    "fi": "ja että ei oli myös mutta ovat kun hän mukaan",
}
_WORD_SETS = {language: frozenset(words.split()) for language, words in _COMMON_WORDS.items()}
_LATIN_WORD = re.compile(r"[a-zß-ɏ]+")


def guess_language(text: str) -> str | None:
    """An ISO 639-1 code, or None when the text does not settle it."""
    sample = text[:_SAMPLE].lower()
    words = _LATIN_WORD.findall(sample)
    return (None if sample.isascii() else _by_script(sample, len(words))) or _by_words(words)


def _by_script(sample: str, latin_words: int) -> str | None:
    for language, runs in _SCRIPT_RUNS.items():
        letters = sum(map(len, runs.findall(sample)))
        if letters > max(3, 2 * latin_words):
            relatives = _RELATIVES.get(language, {}).items()
            return next((name for name, own in relatives if sum(map(sample.count, own)) > letters / 50), language)
    return None


def _by_words(words: list[str]) -> str | None:
    seen = set(words)
    hits = Counter({language: len(seen & common) for language, common in _WORD_SETS.items()})
    (best, first), (_, second) = hits.most_common(2)
    return best if first >= 2 and first >= second + 2 - (second == 0) else None
