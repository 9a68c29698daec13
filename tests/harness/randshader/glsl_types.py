"""The GLSL types that random shaders use."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Type:
    name: str
    base: str = ""  # scalars and vectors
    width: int = 0
    element: Type | None = None  # arrays
    length: int = 0
    members: tuple[Type, ...] = ()  # structs

    def parts(self) -> list[tuple[str, Type]]:
        """The selector and type of each direct component."""
        if self.element:
            return [(f"[{i}]", self.element) for i in range(self.length)]
        if self.width > 1:
            return [(f".{c}", vector(self.base)) for c in "xyzw"[: self.width]]
        return [(f".m{i}", member) for i, member in enumerate(self.members)]

    def scalars(self, text: str = "") -> list[tuple[str, Type]]:
        """Every scalar inside the value named `text`."""
        if self.width == 1:
            return [(text, self)]
        return [s for selector, part in self.parts() for s in part.scalars(text + selector)]

    def holds(self, wanted: Type) -> bool:
        """Whether indexing and swizzling can reach a `wanted` from here."""
        if self.base:
            return self.base == wanted.base and self.width >= wanted.width
        return self == wanted or any(part.holds(wanted) for _, part in self.parts())


def vector(base: str, width: int = 1) -> Type:
    prefix = "" if base == "float" else base[0]
    return Type(base if width == 1 else f"{prefix}vec{width}", base, width)


def array(element: Type, length: int) -> Type:
    head, bracket, tail = element.name.partition("[")
    return Type(f"{head}[{length}]{bracket}{tail}", element=element, length=length)


UINT, INT, BOOL, FLOAT = map(vector, ("uint", "int", "bool", "float"))
VOID = Type("void")


def digest(text: str, type_: Type) -> str:
    """A uint expression that depends on every scalar of a value."""
    terms = []
    for i, (scalar, scalar_type) in enumerate(type_.scalars(text)):
        if scalar_type == FLOAT:
            scalar = f"int({scalar} * 4.0)"
        term = scalar if scalar_type == UINT else f"uint({scalar})"
        terms.append(f"{term} * {pow(263, i, 1 << 32)}u" if i else term)
    return " + ".join(terms)
