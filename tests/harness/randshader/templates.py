"""The shapes of random expressions."""

# A placeholder used twice repeats its subexpression.
#   $T the result type      $a $b $c operands of type $T   $k $j literals of type $T
#   $s scalar of $T's base  $p a bool                      $n $o literals in 1..15
#   $i $h ints, $u $v uints, $f $g floats and $m bools, all as wide as $T
#   $I $U the names of those int and uint types
INTEGER_MIXING = ("$a + $b", "$a - $b", "$a ^ $b", "$a * ($b | 1)", "$a + $s", "$p ? $a : $b")
INTEGER_OTHER = (
    *("$a * $b", "$a & $b", "$a | $b", "~$a", "-$a", "$a << ($b & 31)", "$a >> ($b & 31)"),
    *("$a / (($b & 255) + 1)", "($a & 0x7fffffff) % (($b & 255) + 1)", "$a / $n", "$a >> $n"),
    *("min($a, $b)", "max($a, $b)", "clamp($a, $T($n), $T(0x3fffffff))", "mix($a, $b, $m)"),
    *("$T(bitCount($a))", "$T(findMSB($a))", "$T(findLSB($a))", "bitfieldReverse($a)"),
    *("bitfieldExtract($a, $n, $o)", "bitfieldInsert($a, $b, $n, $o)"),
    *("$T($i)", "$T($u)", "$a + $T($m)", "$a + $T($I($f * 4.0))"),
)
# Forms that invite algebraic simplification.
INTEGER_FOLDABLE = (
    *("($a + $k) + $j", "($a - $k) + $j", "$k - ($a + $j)", "$k - ($j - $a)", "($k - $a) - $j"),
    *("($a * $k) * $j", "-($a * $k)", "-($a + $k)", "-$a + $b", "-(-$a)", "~(~$a)", "-($a / $n)"),
    *("$a + 0", "0 - $a", "$a * 1", "$a * 8", "$a / 1", "$b + ($a * 0)", "$b + ($a - $a)"),
    *("($a ^ $b) ^ $a", "($a - $b) + $b", "$a * $b + $a * $c", "$a * $k - $a * $j"),
    *("($a & $k) | ($a & $j)", "($a ^ $k) ^ $j", "($a | $k) & $j", "($a + $k) & $j"),
    *("($a << $n) >> $o", "($a >> $n) >> $o", "($a << $n) & $k", "($a / $n) / $o"),
    *("($a * $n) / $n", "($a / $n) * $n", "$p ? $a : $a", "$p ? $k : $j"),
)
UINT_ONLY = ("$a % $n", "$a / ($k | 1)", "$a % ($b | 1)")
INT_ONLY = ("abs($a)", "sign($a)", "$a / (-2 - ($b & 15))", "$a / 4", "$a / -($n + 1)")
BOOL_SCALAR = (
    *("$i < $h", "$u >= $v", "$i > $h", "$u < $v", "($u & 3) <= ($v & 3)", "($u & 7) > 3"),
    *("($i >> 30) <= ($h >> 30)", "($i >> 29) >= -1", "($u & 1) == ($v & 1)", "($i & 2) != 0"),
    *("$f < $g", "$f >= $g", "!($f > $g)", "floor($f * 0.125) == floor($g * 0.125)"),
    *("$a && $b", "$a || $b", "$a ^^ $b", "$a == $b", "!$a", "$p ? $a : $b", "!($u <= $v)"),
    *("any(bvec2($a, $b))", "all(bvec2($a, $b))"),
)
BOOL_VECTOR = (
    *("lessThan($i, $h)", "greaterThanEqual($u, $v)", "lessThanEqual($f, $g)", "not($a)"),
    *("equal($u & 1, $v & 1)", "notEqual($a, $b)", "mix($a, $b, $m)", "$T($i & 1)"),
)
# These keep their operands' range.
FLOAT_CLOSED = (
    *("-$a", "abs($a)", "min($a, $b)", "max($a, $b)", "floor($a)", "ceil($a)", "trunc($a)"),
    *("step($a, $b)", "$p ? $a : $b", "mix($a, $b, $m)", "$a * 1.0", "$a + 0.0", "0.0 - $a"),
)
# These give multiples of 1/64 below 2^13, which FLOAT_WRAPPERS bring back into range.
FLOAT_POLYNOMIALS = (
    *("$a + $b", "$a - $b", "$a * $b", "$a * $s", "$a * $b + $c", "fma($a, $b, $c)"),
    *("($a + $k) + $j", "$k - ($a - $j)", "($a * $k) * $j", "$a * $b - $a * $c", "-($a * $k)"),
    *("($a - $b) + $b", "$T(dot($a, $b))"),
)
FLOAT_WRAPPERS = ("$T(($I(({}) * 64.0) / 3 & 127) - 64) * 0.25", "clamp(floor({}), -16.0, 16.0)")
EDGE_VALUES = (0, 1, 2, 31, 32, 255, 0xFFFF, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFE, 0xFFFFFFFF)
