"""Runs operators' golden.py files for `ascemu test`.

Importing PyTorch takes longer than most cases do, so one process imports it and forks for each case. A client connects
to the inherited socket and names a folder. That holds request.json and the inputs, and gets reply.json and the results.
"""

import importlib
import importlib.util
import inspect
import json
import os
import signal
import socket
import sys
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

# Where the types that NumPy lacks are found, best first.
EXTRA_TYPES = {
    "bfloat16": ["ml_dtypes.bfloat16"],
    "float8_e4m3fn": ["ml_dtypes.float8_e4m3fn"],
    "float8_e5m2": ["ml_dtypes.float8_e5m2"],
    "int4": ["ml_dtypes.int4"],
    "float8_e8m0": ["en_dtypes.float8_e8m0", "ml_dtypes.float8_e8m0fnu"],
    "float4_e2m1": ["en_dtypes.float4_e2m1", "ml_dtypes.float4_e2m1fn"],
    "float4_e1m2": ["en_dtypes.float4_e1m2"],
    "hifloat8": ["en_dtypes.hifloat8"],
    "complex32": ["numpy.float16"],
    "uint1": ["numpy.uint8"],
}
NIBBLE_TYPES = ("int4", "float4_e2m1", "float4_e1m2")

# What an operator's own Python defines, and what NumPy gives: it may not be installed.
Dynamic = Any
Json = dict[str, Dynamic]
np: Dynamic = None


def imported(path: str) -> Dynamic:
    package, *names = path.split(".")
    found = importlib.import_module(package)
    for name in names:
        found = getattr(found, name)
    return found


def numpy_type(name: str) -> Dynamic:
    *better, last = EXTRA_TYPES.get(name, [f"numpy.{'bool_' if name == 'bool' else name}"])
    for path in better:
        if importlib.util.find_spec(path.split(".")[0]):
            return imported(path)
    return imported(last)


def stand_in_for_en_dtypes(tensors: list[Json]) -> None:
    """Shared helpers import these types for every case. One that has no such tensor can do without the package."""
    names = [name for name, paths in EXTRA_TYPES.items() if paths[0].startswith("en_dtypes.")]
    if importlib.util.find_spec("en_dtypes") or any(tensor["type"] in names for tensor in tensors):
        return
    module = sys.modules["en_dtypes"] = type(sys)("en_dtypes")
    module.__spec__ = importlib.util.spec_from_loader("en_dtypes", None)
    # Nothing can be computed in these.
    vars(module).update({name: np.dtype([(name, "V1")]) for name in names})


def load(tensor: Json) -> Dynamic:
    data = np.fromfile(tensor["file"], np.uint8)
    shape = tensor["shape"] + ([2] if tensor["type"] == "complex32" else [])
    if tensor["type"] == "uint1":
        return data
    if tensor["type"] in NIBBLE_TYPES:
        data = np.stack([data & 15, data >> 4], -1).ravel()[: int(np.prod(shape))]
    return data.view(numpy_type(tensor["type"])).reshape(shape)


def as_array(value: Dynamic) -> Dynamic:
    if hasattr(value, "detach"):
        value = value.detach()
        value = value.float() if "bfloat16" in str(value.dtype) or "float8" in str(value.dtype) else value
    return np.asarray(value.numpy() if hasattr(value, "numpy") else value)


def save(value: Dynamic, tensor: Json) -> list[int]:
    """Writes a value as the tensor's type, and returns its shape."""
    array = as_array(value)
    wanted = np.dtype(numpy_type(tensor["type"]))
    if tensor["type"] == "complex32" and array.dtype.kind == "c":
        array = np.stack([array.real, array.imag], -1)
    # Small floats are also handed over as their bits.
    is_bits = array.dtype == np.uint8 and "float" in tensor["type"] and wanted.itemsize == 1
    data = np.ascontiguousarray(array if is_bits else array.astype(wanted)).ravel().view(np.uint8)
    if tensor["type"] in NIBBLE_TYPES:
        data = np.append(data, np.zeros(data.size % 2, np.uint8)) & 15
        data = data[::2] | data[1::2] << 4
    data.tofile(tensor["file"])
    return list(array.shape[:-1] if tensor["type"] == "complex32" else array.shape)


def nested(operand: Dynamic, convert: Callable[[Json], Dynamic]) -> Dynamic:
    if isinstance(operand, list):
        return tuple(convert(tensor) for tensor in operand)
    return None if operand is None else convert(operand)


def flat(value: Dynamic) -> list[Dynamic]:
    return [leaf for item in value for leaf in flat(item)] if isinstance(value, (list, tuple)) else [value]


def paired(values: Dynamic, operands: list[Dynamic]) -> list[tuple[Dynamic, Json]]:
    """A function may or may not hold a place for an operand that is absent."""
    leaves, tensors = flat(values), flat(operands)
    if len(leaves) < len(tensors):
        tensors = [tensor for tensor in tensors if tensor is not None]
    return [
        (leaf, tensor) for leaf, tensor in zip(leaves, tensors, strict=False) if leaf is not None and tensor is not None
    ]


def folded(name: str) -> str:
    return name.replace("_", "").lower()


class Plugins:
    """What an operator's Python files register for its kernel."""

    def __init__(self, files: list[str], names: list[str]) -> None:
        self.names = [folded(name) for name in names]
        self.golden: Dynamic = None
        self.customize_inputs: Dynamic = None
        self.tolerance: Json = {}
        self.failure: Exception | None = None
        for file in files:
            try:
                self.read(Path(file))
            except Exception as error:
                self.failure = error

    def chosen(self, module: Json, table: Dynamic) -> Dynamic:
        table = table if isinstance(table, dict) else {}
        found = [value for key, value in table.items() if folded(key) in self.names]
        found = found or [value for key, value in table.items() if not key.startswith(("aclnn", "torch"))][:1]
        return self.resolved(module, found[0]) if found else None

    @staticmethod
    def resolved(module: Json, value: Dynamic) -> Dynamic:
        return (module.get(value) or imported(value)) if isinstance(value, str) else value

    def read(self, file: Path) -> None:
        sys.path.insert(0, str(file.parent))
        loaded = type(sys)(file.stem)
        loaded.__file__ = str(file)
        sys.modules[file.stem] = loaded
        module = vars(loaded)
        # The vendor's runner once gave files this decorator.
        module["register_golden"] = lambda *_: lambda function: function
        exec(compile(file.read_bytes(), str(file), "exec"), module)
        by_name = [it for name, it in module.items() if folded(name).removesuffix("testspec") in self.names]
        spec = self.chosen(module, module.get("__spec__")) or next(filter(inspect.isclass, by_name), None)
        for attribute, table in (("golden", "__golden__"), ("customize_inputs", "__input__")):
            function = self.chosen(module, module.get(table, {}).get("kernel"))
            function = function or self.resolved(module, getattr(spec, attribute, None))
            setattr(self, attribute, function or getattr(self, attribute))
        self.tolerance = getattr(spec, "tolerance", None) or self.tolerance


def call(function: Dynamic, inputs: list[Dynamic], keywords: Json, defaults: Json) -> Dynamic:
    """Passes only what the function can take, and a default of the definition only where it has none of its own."""
    if inspect.isclass(function):
        function = construct(function, keywords, defaults)
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except ValueError:
        return function(*inputs)
    positional = [it.name for it in parameters if it.kind in (it.POSITIONAL_ONLY, it.POSITIONAL_OR_KEYWORD)]
    inputs = list(inputs)
    while inputs and inputs[-1] is None and len(inputs) > len(positional):
        inputs.pop()
    names = {it.name for it in parameters}
    takes_any = any(it.kind == it.VAR_KEYWORD for it in parameters)
    needed = {it.name: defaults[it.name] for it in parameters if it.default is it.empty and it.name in defaults}
    given = {
        name: value
        for name, value in (needed | keywords).items()
        if (takes_any or name in names) and name not in positional[: len(inputs)]
    }
    return function(*inputs, **given)


def call_with_numbers(function: Dynamic, inputs: list[Dynamic], keywords: Json, defaults: Json) -> Dynamic:
    """Older releases of NumPy took any array of one element for a number."""
    try:
        return call(function, inputs, keywords, defaults)
    except TypeError as error:
        if "scalar" not in str(error):
            raise
    conversions = {
        "__int__": lambda array: int(array.item()),
        "__float__": lambda array: float(array.item()),
        "__index__": lambda array: array.item().__index__(),
    }
    number = type("Number", (np.ndarray,), conversions)
    return call(function, [it.view(number) if getattr(it, "size", 0) == 1 else it for it in inputs], keywords, defaults)


def construct(kind: Dynamic, keywords: Json, defaults: Json) -> Dynamic:
    made = kind.__new__(kind)
    if kind.__init__ is not object.__init__:
        call(made.__init__, [], keywords, defaults)
    return made


def answer(request: Json, reply: Json) -> None:
    global np
    np = importlib.import_module("numpy")
    np.random.seed(request["seed"] % 2**32)
    importlib.import_module("random").seed(request["seed"])
    if "torch" in sys.modules:
        sys.modules["torch"].manual_seed(request["seed"])
    keywords = {name: json.loads(text) for name, text in request["keywords"].items()}
    defaults = {name: json.loads(text) for name, text in request["defaults"].items()}
    for side in ("input", "output"):
        for plural, key in (
            ("dtypes", "type"),
            ("shapes", "shape"),
            ("formats", "format"),
            ("ori_shapes", "origin_shape"),
            ("ori_formats", "origin_format"),
            ("ranges", "range"),
        ):

            def fact(tensor: Json, key: str = key) -> Dynamic:
                return tuple(tensor[key]) if isinstance(tensor[key], list) else tensor[key]

            keywords[f"{side}_{plural}"] = tuple(nested(operand, fact) for operand in request[side + "s"])

    def inputs() -> list[Dynamic]:
        return [list(it) if isinstance(it, tuple) else it for it in (nested(it, load) for it in request["inputs"])]

    stand_in_for_en_dtypes([tensor for tensor in flat(request["inputs"] + request["outputs"]) if tensor])
    plugins = Plugins(request["files"], request["names"])
    if plugins.customize_inputs:
        reply["inputs"] = "unmade"
        arrays = inputs()
        made = call_with_numbers(plugins.customize_inputs, arrays, keywords, defaults)
        for value, tensor in paired(arrays if made is None else made, request["inputs"]):
            tensor["shape"] = reply["shapes"][tensor["file"]] = save(value, tensor)
        reply["inputs"] = "made"
    if not plugins.golden:
        raise plugins.failure or LookupError("it registers no function for the kernel")
    for value, tensor in paired(call_with_numbers(plugins.golden, inputs(), keywords, defaults), request["results"]):
        reply["shapes"][tensor["file"]] = save(value, tensor)
        if isinstance(rule := plugins.tolerance.get(tensor["type"]), dict) and rule.get("standard") == "quant":
            reply["quantised"].append(tensor["file"])


def serve_case(request: Json) -> None:
    reply: Json = {"inputs": "given", "shapes": {}, "quantised": []}
    with open("log", "ab") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    try:
        answer(request, reply)
    except ModuleNotFoundError as error:
        reply["failure"] = f"Python lacks {error.name or error}"
    except Exception as error:
        traceback.print_exc()
        reply["failure"] = f"golden.py raised {type(error).__name__}: {str(error).strip()}".splitlines()[0]
    Path("reply.json").write_text(json.dumps(reply))


def import_once(files: list[str]) -> None:
    text = b"".join(Path(file).read_bytes() for file in files)
    for package in ("numpy", "ml_dtypes", "torch", "tensorflow"):
        if package.encode() in text + b"numpy ml_dtypes":
            try:
                importlib.import_module(package)
            except Exception:
                continue  # The case that needs it says so.


def main() -> None:
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # TensorFlow greets whoever imports it. A case has a log of its own.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    listener = socket.socket(fileno=int(sys.argv[1]))
    while True:
        client, _ = listener.accept()
        with client:
            try:
                folder = Path(os.fsdecode(client.recv(65536)))
                request = json.loads((folder / "request.json").read_bytes())
                import_once(request["files"])
            except (OSError, ValueError):
                continue
            if os.fork() != 0:
                continue
            try:
                listener.close()
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                signal.setitimer(signal.ITIMER_REAL, request["seconds"])
                os.chdir(folder)
                serve_case(request)
                sys.stdout.flush()
            finally:
                os._exit(0)


if __name__ == "__main__":
    main()
