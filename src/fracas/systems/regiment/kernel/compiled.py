"""`arithmetic`, compiled. Importing this loads Numba."""

from fracas.core.compiling import compiled
from fracas.systems.regiment.kernel import arithmetic

strike, push = compiled(arithmetic.strike), compiled(arithmetic.push)
