import unittest

import numpy
import torch

from .._backend import lacking


def _on_cpu(value: object) -> torch.Tensor:
    return value.detach().cpu() if isinstance(value, torch.Tensor) else torch.as_tensor(numpy.array(value))


class TestCase(unittest.TestCase):
    def assertRtolEqual(self, x: object, y: object, prec: float = 1e-4, prec16: float = 1e-3) -> None:
        """An element may be off by the precision, absolutely or relatively, and that share of them by more."""
        if isinstance(x, list | tuple) and isinstance(y, list | tuple):
            for first, second in zip(x, y, strict=True):
                self.assertRtolEqual(first, second, prec, prec16)
            return
        self._compare(_on_cpu(x), _on_cpu(y), prec, prec16)

    def _compare(self, x: torch.Tensor, y: torch.Tensor, prec: float, prec16: float) -> None:
        self.assertEqual((x.shape, x.dtype), (y.shape, y.dtype))
        limit = (prec16 if x.itemsize <= 2 else prec) if x.is_floating_point() else 0
        if limit:
            x, y = x.double(), y.double()
            near = (x - y).abs() <= limit * torch.maximum(x.abs(), y.abs()).clamp(min=1)
            right = (near & x.isfinite() & y.isfinite()) | (x == y) | (x.isnan() & y.isnan())
        else:
            right = x == y
        wrong = int((~right).sum())
        self.assertLessEqual(wrong, limit * x.numel(), f"{wrong} of {x.numel()} elements differ by more than {limit}")

    def assertEqual(self, first: object, second: object, msg: object = None, prec: float = 1e-5) -> None:
        if isinstance(first, torch.Tensor | numpy.ndarray) or isinstance(second, torch.Tensor | numpy.ndarray):
            torch.testing.assert_close(
                _on_cpu(first), _on_cpu(second), rtol=0, atol=prec, check_dtype=False, equal_nan=True, msg=msg
            )
        else:
            super().assertEqual(first, second, msg)


def run_tests() -> None:
    unittest.main()


__getattr__ = lacking(__name__)
