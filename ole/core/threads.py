"""BLAS on one thread: after each small factorisation, more would only spin."""

import functools
from contextlib import AbstractContextManager
from typing import Any

import scipy.linalg  # noqa: F401  (loads the BLAS that JAX calls, so that the controller finds it)
from threadpoolctl import ThreadpoolController

_controller = functools.cache(ThreadpoolController)


def one_blas_thread() -> AbstractContextManager[Any]:
    return _controller().limit(limits=1, user_api="blas")
