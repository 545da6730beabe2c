"""Run the float learner, or one of its faulty versions, as an adapter process."""

import argparse
import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from learners import FAULTS, PROFILES, TIES, VISIBILITIES, make


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "name", nargs="?", default="right", choices=["right", *FAULTS], metavar="FAULT"
    )
    parser.add_argument("--profile", default="article", choices=PROFILES)
    parser.add_argument("--ties", default="first", choices=TIES)
    parser.add_argument("--visibility", default="tree", choices=VISIBILITIES)
    learner = make(**vars(parser.parse_args()))
    for line in sys.stdin.buffer:
        print(json.dumps(learner.handle(json.loads(line))), flush=True)


if __name__ == "__main__":
    main()
