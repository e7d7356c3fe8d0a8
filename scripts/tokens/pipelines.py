"""Small tokenizers with the pipelines of models whose own files are too large to test with."""

import json
from pathlib import Path

from tokenizers import AddedToken, Regex, Tokenizer, models, normalizers, processors, trainers
from tokenizers import pre_tokenizers as pre

LLAMA3_WORD = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*"
    r"|\s*[\r\n]+|\s+(?!\S)|\s+"
)
QWEN_WORD = LLAMA3_WORD.replace("{1,3}", "")
# Mistral's newer models tell capitals from small letters.
CAPITAL = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"
SMALL = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
TEKKEN_WORD = (
    rf"[^\r\n\p{{L}}\p{{N}}]?{CAPITAL}*{SMALL}+|[^\r\n\p{{L}}\p{{N}}]?{CAPITAL}+{SMALL}*"
    r"|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
VOCABULARY_SIZE = 3000
BYTE_TOKENS = [f"<0x{byte:02X}>" for byte in range(256)]


def beginning_with(token: str, tokenizer: Tokenizer) -> processors.TemplateProcessing:
    special = [(token, tokenizer.token_to_id(token))]
    return processors.TemplateProcessing(single=f"{token} $A", special_tokens=special)


def byte_level(texts: list[str], word: str, special: list[str], *, ignore_merges: bool = False) -> Tokenizer:
    tokenizer = Tokenizer(models.BPE(ignore_merges=ignore_merges))
    split = pre.Split(Regex(word), "isolated")
    tokenizer.pre_tokenizer = pre.Sequence([split, pre.ByteLevel(add_prefix_space=False, use_regex=False)])
    alphabet = pre.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=VOCABULARY_SIZE, initial_alphabet=alphabet, show_progress=False)
    tokenizer.train_from_iterator(texts, trainer)
    if ignore_merges:  # The option shows only if some tokens cannot be reached by merging.
        saved = json.loads(tokenizer.to_str())
        del saved["model"]["merges"][-500:]
        tokenizer = Tokenizer.from_str(json.dumps(saved))
    tokenizer.add_special_tokens(special)
    return tokenizer


def byte_fallback(texts: list[str], special: list[str]) -> Tokenizer:
    """Return SentencePiece's BPE, in which some tokens reach across a space. It has no pre-tokenizer yet."""
    tokenizer = Tokenizer(models.BPE(unk_token="<unk>", fuse_unk=True, byte_fallback=True))
    trainer = trainers.BpeTrainer(
        vocab_size=VOCABULARY_SIZE,
        special_tokens=["<unk>", *special, *BYTE_TOKENS],
        limit_alphabet=300,
        show_progress=False,
    )
    # No real model has merges that spell a special token.
    lines = [text[:200].replace(" ", "▁") for text in texts if "s>" not in text]
    tokenizer.train_from_iterator(lines, trainer)
    saved = json.loads(tokenizer.to_str())
    saved["added_tokens"] = [token for token in saved["added_tokens"] if token["content"] not in BYTE_TOKENS]
    return Tokenizer.from_str(json.dumps(saved))


def train_all(texts: list[str], shared: Path) -> dict[str, Tokenizer]:
    llama3 = byte_level(texts, LLAMA3_WORD, ["<|begin_of_text|>", "<|end_of_text|>"], ignore_merges=True)
    beginning = beginning_with("<|begin_of_text|>", llama3)
    llama3.post_processor = processors.Sequence([processors.ByteLevel(), beginning])

    qwen = byte_level(texts, QWEN_WORD, ["<|endoftext|>", "<|im_start|>", "<|im_end|>"])
    qwen.normalizer = normalizers.NFC()
    qwen.add_tokens([AddedToken("the", single_word=True), AddedToken("<mask>", lstrip=True, rstrip=True)])

    mistral = byte_fallback(texts, ["<s>", "</s>"])
    gemma = Tokenizer.from_str(mistral.to_str())
    mistral.pre_tokenizer = pre.Metaspace(prepend_scheme="first", split=False)
    mistral.post_processor = beginning_with("<s>", mistral)
    gemma.normalizer = normalizers.Replace(" ", "▁")
    gemma.pre_tokenizer = pre.Split(" ", "merged_with_previous")
    gemma.add_tokens(["\n\n", "▁▁"])

    # This is how later versions of transformers have saved T5.
    t5 = Tokenizer.from_file(str(shared / "t5-small" / "tokenizer.json"))
    spaces = normalizers.Replace(Regex(" {2,}"), "▁")
    t5.normalizer = normalizers.Sequence([t5.normalizer, normalizers.Strip(left=False), spaces])
    t5.pre_tokenizer = pre.Metaspace()

    tekken = byte_level(texts, TEKKEN_WORD, ["<s>", "</s>"])
    return {
        "llama3": llama3,
        "qwen": qwen,
        "mistral": mistral,
        "tekken": tekken,
        "gemma": gemma,
        "new-t5": t5,
    }
