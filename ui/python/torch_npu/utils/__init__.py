from .._backend import lacking

__getattr__ = lacking(__name__)
