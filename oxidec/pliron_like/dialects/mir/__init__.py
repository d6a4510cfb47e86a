"""What Rust code lowers to: functions over scalars, with aggregates in byte-addressed memory."""

from oxidec.pliron_like.dialects.mir.arithmetic import *  # noqa: F403
from oxidec.pliron_like.dialects.mir.builder import *  # noqa: F403
from oxidec.pliron_like.dialects.mir.memory import *  # noqa: F403
from oxidec.pliron_like.dialects.mir.symbols import *  # noqa: F403
