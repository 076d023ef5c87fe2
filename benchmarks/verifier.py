"""Runs the verifier for `checker.mjs`: a claim on each line in, and a verdict on each line out."""

import sys

from tabside.index import encoders
from tabside.models.claims import Claim

for line in sys.stdin:
    print(encoders.verifier().verify(Claim.model_validate_json(line)).model_dump_json(), flush=True)
