"""Compare chats, their loss and their budget with what transformers gives."""

import copy
import json
import subprocess
from datetime import datetime
from pathlib import Path
from typing import Any

import jinja2
from harness import Babizoo, Row, expect, learned_runs, read_rows
from transformers import AutoTokenizer, PreTrainedTokenizerFast

# babizoo's fixed day.
TODAY = datetime(2024, 7, 26)


def invented_chats() -> list[Row]:
    """Return chats with what the public ones lack: reasoning, weights and awkward arguments."""
    place = {"type": "string", "description": "A town, such as <Zürich> & 'Bern'", "enum": ["b", "A"]}
    depth = {"type": "number", "description": "Metres", "default": 2.0}
    parameters = {"type": "object", "properties": {"place": place, "Depth": depth}, "required": ["place"]}
    function = {"name": "tide", "description": "Tides\u2028by place", "parameters": parameters}
    arguments = json.dumps({"place": "Zürich\n", "Depth": 1e-05, "more": [True, None, 2.0, {"b": "it's"}]})
    call = {"id": "call00001", "type": "function", "function": {"name": "tide", "arguments": arguments}}

    def say(role: str, content: str, **more: object) -> Row:
        return {"role": role, "content": content, **more}

    calling = [
        say("user", "When is the tide?"),
        say("assistant", "", tool_calls=[call]),
        say("tool", '{"high": "6:10"}', tool_call_id="call00001", name="tide"),
        say("assistant", "At ten past six."),
    ]
    thinking = [
        say("system", "Be brief."),
        say("user", " Two and two?\n"),
        say("assistant", "<think>\nAdd them.\n</think>\n\nFour."),
        say("user", "<tool_response>\nAnd three?\n</tool_response>"),
        say("assistant", "Six.", weight=0),
        say("user", "assistant"),
        say("assistant", "\n Seven. \x1f", reasoning_content="Count again."),
    ]
    tools = [{"type": "function", "function": function}]
    return [
        {"messages": calling, "tools": tools},
        {"messages": calling * 2, "tools": tools},
        {"messages": thinking},
    ]


def as_stored(row: Row, *, parses_arguments: bool = False) -> list[Row]:
    """Return a row's messages, with the text of any list of parts."""
    messages: list[Row] = copy.deepcopy(row["messages"])
    for message in messages:
        if isinstance(message.get("content"), list):
            message["content"] = "\n".join(part["text"] for part in message["content"] if "text" in part)
        for call in message.get("tool_calls") or []:
            if parses_arguments:
                call["function"]["arguments"] = json.loads(call["function"]["arguments"])
    return messages


def apply_template(tokenizer: PreTrainedTokenizerFast, row: Row, **more: Any) -> Any:  # noqa: ANN401
    messages = as_stored(row, parses_arguments=more.pop("parses_arguments", False))
    return tokenizer.apply_chat_template(
        messages, tools=row.get("tools"), return_dict=False, strftime_now=TODAY.strftime, **more
    )


def is_learned(message: Row) -> bool:
    return bool(message["role"] == "assistant" and message.get("weight") != 0)


def check_own_template(babizoo: Babizoo, rows: Path, model: Path, end: str) -> None:
    """Compare the ids with those of apply_chat_template, and the loss with the replies."""
    # For Phi-3's whole folder, AutoTokenizer gives this class too.
    tokenizer = PreTrainedTokenizerFast.from_pretrained(model)
    for row, tokens in zip(read_rows(rows), babizoo.tokenize(rows, model), strict=True):
        name = f"{model.name}, {row['id']}"
        expect(name, tokens["input_ids"], apply_template(tokenizer, row))

        replies = [message for message in as_stored(row) if is_learned(message)]
        for reply, run in zip(replies, learned_runs(tokens), strict=True):
            learned = tokenizer.decode(run)
            expect(f"{name}: the end of a reply", learned[-len(end) :], end)
            if reply.get("tool_calls"):
                start = (reply.get("content") or "<tool_call>").lstrip("\n")
                expect(f"{name}: the start of a call", learned[: len(start)], start)
            elif "think>" not in reply["content"] and "reasoning_content" not in reply:
                expect(f"{name}: the loss", learned.removesuffix(end).strip(), reply["content"].strip())


def check_other_templates(babizoo: Babizoo, chats: list[Row], model: Path) -> None:
    """Render with the real templates that the Jinja library keeps for its own tests."""
    library = subprocess.check_output(
        ["go", "list", "-m", "-f", "{{.Dir}}", "github.com/ardanlabs/jinja"], text=True
    )
    tokenizer = PreTrainedTokenizerFast.from_pretrained(model)
    templates = sorted(Path(library.strip()).glob("testdata/templates/*.jinja"))
    compared = 0
    for template in templates:
        wanted = []
        for chat in chats:
            try:
                options = {"chat_template": template.read_text(), "parses_arguments": True, "tokenize": False}
                wanted.append((chat, apply_template(tokenizer, chat, **options)))
            except (jinja2.TemplateError, TypeError):
                continue
        rows = babizoo.conversations("accepted", [chat for chat, _ in wanted])
        tokens = babizoo.tokenize(rows, model, "--chat-template", template)
        for (chat, text), row in zip(wanted, tokens, strict=True):
            name = f"{template.name}, {row['id']}"
            expect(name, tokenizer.decode(row["input_ids"]), text)
            check_loss_is_on_replies(name, chat, [tokenizer.decode(run) for run in learned_runs(row)], text)
            compared += 1
    expect("enough chats of other templates", compared > 0.8 * len(chats) * max(len(templates), 10), True)
    print(f"{compared} chats render as in transformers with {len(templates)} further templates")


def check_loss_is_on_replies(name: str, chat: Row, runs: list[str], text: str) -> None:
    learned = "\0".join(runs)
    replies = [message for message in chat["messages"] if is_learned(message)]
    for message in chat["messages"]:
        content = (message.get("content") or "").rpartition("</think>")[2].strip()
        if is_learned(message) and content in text:
            expect(f"{name}: loss on {content!a} in {runs!a}", content in learned, True)
        elif len(content) > 12 and content not in json.dumps(replies, ensure_ascii=False):
            expect(f"{name}: loss on {content!a} in {runs!a}", content in learned, False)


def with_spaced_arguments(row: Row) -> Row:
    """Return a chat whose arguments read the same whether a template copies or rewrites them."""
    messages = as_stored(row)
    for message in messages:
        for call in message.get("tool_calls") or []:
            function = call["function"]
            function["arguments"] = json.dumps(json.loads(function["arguments"]), ensure_ascii=False)
    return {"messages": messages} | ({"tools": row["tools"]} if row.get("tools") else {})


def check_chats(babizoo: Babizoo, corpus: Path, models: Path) -> None:
    public = read_rows(
        babizoo.write("public", "linearize", corpus, "--format=conversation", "--select=chat", "--jsonl")
    )
    chats = [
        {key: row[key] for key in ("messages", "tools") if key in row} for row in public
    ] + invented_chats()
    check_own_template(babizoo, babizoo.conversations("chats", chats), models / "minimind", "<|im_end|>")

    # Phi-3's template knows no tools.
    plain = [chat for chat in chats if not any("tool_calls" in message for message in chat["messages"])]
    check_own_template(babizoo, babizoo.conversations("plain", plain), models / "phi-3-mini", "<|end|>")
    print(f"{len(chats)} chats equal apply_chat_template, {len(chats) - len(plain)} of them with calls")

    some = [with_spaced_arguments(chat) for chat in chats[::60] + invented_chats()]
    check_other_templates(babizoo, some, models / "minimind")


def check_budget(babizoo: Babizoo, sources: list[Row], models: Path) -> None:
    """Check that no row is over max_tokens by AutoTokenizer's count, and that the longest is close."""
    limit = 512
    for name, form in [("minimind", "chat"), ("phi-3-mini", "conversation"), ("gpt2", "seq")]:
        recipe = {
            "format": form,
            "max_tokens": limit,
            "tokenizer": str(models / name),
            "decontaminate": False,
        }
        mixture = babizoo.mix("budget", recipe | {"sources": sources}, "--jsonl")
        tokenizer = AutoTokenizer.from_pretrained(models / name)
        rows = read_rows(mixture)
        if form == "seq":
            texts = [row["prompt"] + row["completion"] + tokenizer.eos_token for row in rows]
        else:
            texts = [apply_template(tokenizer, row, tokenize=False) for row in rows]
        longest = max(map(len, tokenizer(texts, add_special_tokens=False).input_ids))
        expect(
            f"{name}: the longest row, of {longest} tokens, meets the limit",
            limit - 8 <= longest <= limit,
            True,
        )
        print(f"the longest of {len(rows)} rows has {longest} tokens of {name}")
