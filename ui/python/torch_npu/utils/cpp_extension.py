from torch.utils import cpp_extension

from .._backend import FOLDER, lacking


def NpuExtension(name: str, sources: list[str], **options: list[str]) -> object:
    added = {"include_dirs": str(FOLDER / "include"), "library_dirs": str(FOLDER / "lib"), "libraries": "torch_npu"}
    for key, value in added.items():
        options[key] = [*options.get(key, ()), value]
    return cpp_extension.CppExtension(name, sources, **options)


__getattr__ = lacking(__name__)
