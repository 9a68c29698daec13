"""Print the random shader of a seed: PYTHONPATH=tests python3 -m harness.randshader SEED"""

import argparse

from . import generate

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("seed", type=int, metavar="SEED")
print(generate(parser.parse_args().seed), end="")
