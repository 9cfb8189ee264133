"""A bot for `tilehall bot --exec`: a view in JSON on each line in, and a move on each line out."""

import json
import random
import sys

for line in sys.stdin:
    view = json.loads(line)
    print(random.choice(view["legal"]), flush=True)
