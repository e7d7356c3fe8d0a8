"""A learner for `babizoo simulate teach`. It names the place in the last statement about a person."""

import json
import sys


def last_word(sentence: str) -> str:
    return sentence.rstrip(".?").split()[-1]


def answer(question: str, prompt: str) -> str:
    """For "Where is Ilse?" and a prompt with "Ilse went to the mill.", return "mill"."""
    person = last_word(question)
    statements = [line for line in prompt.splitlines() if line.startswith(person)]
    if not statements:
        return "unknown"
    return last_word(statements[-1])


for line in sys.stdin:
    event = json.loads(line)
    if event["event"] == "act":
        reply = {"id": event["id"], "text": answer(event["text"], event["prompt"])}
        print(json.dumps(reply), flush=True)  # babizoo waits for each reply
