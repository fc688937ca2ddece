"""Which of Tesseract's languages a text calls for."""

import re

USUAL = ("eng", "chi_sim")

# By Tesseract's name for the script, the most widely read first.
BY_SCRIPT = {
    "Latin": ["eng"],
    "Fraktur": ["eng"],
    "Han": ["chi_sim", "chi_tra"],
    "Japanese": ["jpn"],
    "Katakana": ["jpn"],
    "Hiragana": ["jpn"],
    "Korean": ["kor"],
    "Hangul": ["kor"],
    "Cyrillic": ["rus", "ukr", "bul"],
    "Greek": ["ell"],
    "Arabic": ["ara", "fas"],
    "Hebrew": ["heb"],
    "Devanagari": ["hin"],
    "Bengali": ["ben"],
    "Tamil": ["tam"],
    "Thai": ["tha"],
}

_COMMON_WORDS = {
    "eng": "the and of to that with for is are was this from",
    "deu": "der die das und ist nicht mit von den ein eine auf",
    "fra": "le les des et est une dans pour que qui du sur",
    "spa": "el los las que por con una del para es se su",
    "ita": "il che di per con della sono gli una non del nel",
    "por": "os que com uma para do da dos das em ao pelo",
    "nld": "het een van en dat niet zijn voor met op aan wordt",
}


def latin_language(text: str) -> str:
    """English reads other Latin-script languages well enough to tell them apart, but loses their accents."""
    words = re.findall(r"\b[a-z]+\b", text.lower())
    common = {language: set(listed.split()) for language, listed in _COMMON_WORDS.items()}
    hits = {language: [word for word in words if word in listed] for language, listed in common.items()}
    best = max(hits, key=lambda language: len(hits[language]))
    return best if len(set(hits[best])) >= 3 and len(hits[best]) > 0.08 * len(words) else "eng"
