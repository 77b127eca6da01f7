"""The functions of `kempe`, compiled. Importing this module loads Numba and waits for it."""

import numpy as np
from numba.extending import register_jitable

from flipwise.solver.colouring import kempe
from flipwise.solver.common.cached_kernel import kernel

register_jitable(kempe.swap_chains)
link, peel, extend = kernel(kempe.link), kernel(kempe.peel), kernel(kempe.extend)


def _warm_up() -> None:
    ints, flags, wide = np.zeros(1, np.int32), np.zeros(1, np.uint8), np.zeros(5, np.int64)
    link(0, ints[:0], ints[:0], ints, ints, wide)
    peel(0, ints, ints, flags, ints, ints, ints)
    extend(ints, ints, flags, ints, flags, wide, ints, wide, False, 0, 0)


_warm_up()
