"""Seeded random texts that are dense in what tokenizers treat specially."""

import random

FRAGMENTS: list[str] = [
    *" \n\r\t'\"/.,!?-_<>#{}▁",
    *["  ", "   ", "\n\n", "\r\n", " \n"],
    *["'s", "'LL", "'ſ", "the", " The", "THEN", "12345", "3.14", "aaaaaaa"],
    *"\x00\x0b\x1c\x7f\x85\xa0\xad\u2003\u2028\u200b\u200d\u3000\ufeff\ufffd\ufdd0",
    *["é", "e\u0301", "İ", "ß", "ΟΔΟΣ", "ǅ", "ﬁ", "½", "Ⅷ", "٣", "Ａ"],
    *["ｶﾞ", "한", "\u1112\u1161\u11ab", "語", "क्षि"],
    *["🙂", "👩\u200d👧", "🇳🇴", "\ufe0f", "\u0301\u0323" * 20, "x" * 120, "<mask>", "<think>", "</s> "],
    *["<|endoftext|>", "<|im_end|>", "<|end|>", "<s>", "[SEP]"],
]
# Most characters are in the first of these ranges, and most combining marks in the last.
RANGES = [(0x80, 0xD7FF), (0x80, 0x3000), (0xF900, 0x1FFFF), (0x20000, 0x10FFFF), (0x300, 0x36F)]


def random_texts(count: int, seed: int) -> list[str]:
    chance = random.Random(seed)

    def fragment() -> str:
        if chance.random() < 0.7:
            return chance.choice(FRAGMENTS)
        return chr(chance.randint(*chance.choice(RANGES)))

    return ["".join(fragment() for _ in range(chance.randint(1, 24))) for _ in range(count)]


def all_characters() -> list[str]:
    """Return texts that have each character once, after a letter and after a space."""
    characters = [chr(code) for code in range(0x110000) if not 0xD800 <= code < 0xE000]
    starts = range(0, len(characters), 100)
    return ["".join(f"a{c}\u0323 {c}1" for c in characters[start : start + 100]) for start in starts]
