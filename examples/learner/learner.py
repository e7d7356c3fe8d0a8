"""A learner for `babizoo simulate teach`. It names the place in the last statement about a person."""

import json
import sys

for event in map(json.loads, sys.stdin):
    if event["event"] == "act":
        name = event["text"].rstrip("?").split()[-1]
        facts = [line for line in event["prompt"].splitlines() if line.startswith(name)] or ["unknown"]
        print(json.dumps({"id": event["id"], "text": facts[-1].rstrip(".").split()[-1]}), flush=True)
