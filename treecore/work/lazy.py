"""A cached property that never makes one student wait for another.

Python 3.11's holds a lock that every instance shares, so one slow tree would stop all the others.
"""

import functools
from contextlib import nullcontext
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from functools import cached_property
else:

    class cached_property(functools.cached_property):
        def __init__(self, func):
            super().__init__(func)
            self.lock = nullcontext()


__all__ = ["cached_property"]
