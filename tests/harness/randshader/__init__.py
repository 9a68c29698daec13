"""Random GLSL compute shaders whose output is fully defined.

Any correct optimizer must preserve what they write:

* Loops have bounded counters that their bodies cannot write; nothing recurses.
* Variables and out parameters are written before they are read. Indices,
  shifts and divisors are forced into range.
* Side effects occur only where GLSL fixes the order of evaluation.
* Stored floats are multiples of 1/4 within [-16, 16], and are combined by
  polynomials of degree three at most. However those are reassociated or
  contracted, every intermediate value is exact. The sign of zero is never read.
* Each of the 128 invocations owns 16 words of the output.

Each function folds its variables into `acc` as they go out of scope, and `acc`
always reaches the output, so most of the computation is observable.
"""

from .program import generate

__all__ = ["generate"]
