"""Print internal/base/tokenizer/characters.txt, by asking the library tokenizers about every character.

The library's stages follow different versions of Unicode, and none follows Go's.
"""

from collections.abc import Iterable

import tokenizers
from tokenizers import Regex, normalizers, pre_tokenizers

CATEGORIES = "Lu Ll Lt Lm Lo Mn Mc Me Nd Nl No Pc Pd Ps Pe Pi Pf Po Sm Sc Sk So Zs Zl Zp Cc Cf Co"
CHARACTERS = [chr(code) for code in range(0x110000) if not 0xD800 <= code < 0xE000]
RANGES_PER_LINE = 10
# Normalization sorts combining marks by their class. These two have the lowest and the highest.
FIRST_MARK = "\u0334"
LAST_MARK = "\u0345"


def print_class(name: str, members: Iterable[str]) -> None:
    runs: list[list[int]] = []
    for code in sorted(map(ord, members)):
        if runs and runs[-1][1] == code - 1:
            runs[-1][1] = code
        else:
            runs.append([code, code])
    ranges = [f"{low:x}" if low == high else f"{low:x}-{high:x}" for low, high in runs]
    for start in range(0, len(ranges), RANGES_PER_LINE):
        print(name, *ranges[start : start + RANGES_PER_LINE])


def takes_part_in_normalization() -> set[str]:
    """Return the characters that decompose, that others decompose into, and the combining marks."""
    decompose = normalizers.NFKD().normalize_str
    found: set[str] = set()
    for character in CHARACTERS:
        between_marks = LAST_MARK + character + FIRST_MARK
        if decompose(between_marks) != between_marks:
            found.add(character)
            found.update(decompose(character))
    return found


def main() -> None:
    print(
        f"# Written by scripts/tokens/characters.py, with tokenizers {tokenizers.__version__}. Do not edit."
    )
    everything = "".join(CHARACTERS)
    for category in CATEGORIES.split():
        print_class(category, normalizers.Replace(Regex(rf"\P{{{category}}}"), "").normalize_str(everything))
    print_class("normalizable", takes_part_in_normalization())

    clean = normalizers.BertNormalizer(handle_chinese_chars=False, lowercase=False).normalize_str
    print_class("bert_control", (c for c in CHARACTERS if not clean(c)))
    space_out = normalizers.BertNormalizer(clean_text=False, lowercase=False).normalize_str
    print_class("bert_chinese", (c for c in CHARACTERS if space_out(c) != c))
    strip = normalizers.BertNormalizer(clean_text=False, strip_accents=True, lowercase=False).normalize_str
    print_class("bert_accent", (c for c in CHARACTERS if not strip(c)))
    split = pre_tokenizers.BertPreTokenizer().pre_tokenize_str
    print_class("bert_punctuation", (c for c in CHARACTERS if len(split(f"a{c}a")) == 3))

    # Python 3.12 has the Unicode of Go 1.26, so these are the capitals that Go lacks.
    # Each is followed by its small letter.
    lower = normalizers.Lowercase().normalize_str
    for character in CHARACTERS:
        if lower(character) != character.lower():
            print("lower", f"{ord(character):x}-{ord(lower(character)):x}")


if __name__ == "__main__":
    main()
