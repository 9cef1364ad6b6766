"""What a call gives back, or raises."""

from dataclasses import dataclass, field
from typing import Any, TypeAlias

# Of NumPy or of PyTorch, which need not be installed.
Array: TypeAlias = Any


@dataclass(frozen=True)
class Site:
    file: str
    line: int
    core: str
    pipe: str
    label: str


@dataclass(frozen=True)
class Finding:
    kind: str
    severity: str
    message: str
    fix: str
    count: int
    fails: bool
    in_baseline: bool
    sites: tuple[Site, ...]
    text: str = field(repr=False)

    @classmethod
    def from_json(cls, json: dict[str, Any]) -> "Finding":
        sites = tuple(Site(*(site[key] for key in Site.__annotations__)) for site in json["sites"])
        values: dict[str, Any] = {"in_baseline": False, **json, "sites": sites}
        return cls(*(values[key] for key in cls.__annotations__))

    def __str__(self) -> str:
        return self.text


@dataclass
class Result:
    outputs: dict[str, Array]
    findings: list[Finding]
    blocks: int
    instructions: int
    estimated_us: float | None

    def __getitem__(self, name: str) -> Array:
        return self.outputs[name]


class Error(Exception):
    """The base of what ascemu raises."""


class ArgumentError(Error, TypeError, ValueError):
    """A wrong type, shape, device or name, or arguments that the operator's host code has refused."""


class CompileError(Error):
    """The code did not compile, or host code crashed."""


class KernelError(Error):
    """A launch has a finding that fails a run."""

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        self.result = result

    def __str__(self) -> str:
        return "".join(finding.text for finding in self.result.findings if finding.fails).rstrip()
