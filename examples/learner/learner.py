"""A learner for `babizoo simulate teach`. It ends the last statement about the person asked for."""

import json
import sys

for event in map(json.loads, sys.stdin):
    if event["event"] == "act":
        name = event["text"].rstrip("?").split()[-1]
        facts = [line for line in event["prompt"].splitlines() if line.startswith(name)] or ["unknown"]
        print(json.dumps({"id": event["id"], "text": facts[-1].rstrip(".").split()[-1]}), flush=True)
