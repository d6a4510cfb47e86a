"""What one tile block does, as one logical thread. It knows no threads, layouts or targets.

Scalars and control flow are those of `mir` and `cf`. An op may be built with shapes that do not
fit, since it may stand in a dead branch: shapes are checked once the kernel has been simplified.
For the same reason an axis is an operand, which must be a constant by then.
"""

from oxidec.pliron_like.dialects.tile.memory import *  # noqa: F403
from oxidec.pliron_like.dialects.tile.types import *  # noqa: F403
from oxidec.pliron_like.dialects.tile.values import *  # noqa: F403
