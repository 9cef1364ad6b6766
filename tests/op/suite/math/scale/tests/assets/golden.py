from typing import Any

__golden__ = {"kernel": {"scale": "scale_golden"}}

Array = Any


def scale_golden(x: Array, rows: Array = None, *, factor: float, **kwargs: object) -> Array:
    if kwargs["testcase_name"] == "no_module":
        __import__("a_module_that_nobody_has")
    if kwargs["testcase_name"] == "given_values":
        assert rows.tolist() == [3, 4] and kwargs["input_formats"] == ("NCHW", "ND")
        assert x.min() >= 5 and (x == float("inf")).any()
    return x * factor
