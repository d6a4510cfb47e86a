"""The constant evaluator: an interpreter of MIR over bytes, with the provenance of pointers.

Importing this package lets types evaluate the constants in them.
"""

from oxidec.mir.consteval.constants import evaluate_item, operand_value
from oxidec.mir.consteval.errors import ConstError
from oxidec.mir.consteval.front_end import check_const, eval_const, value_tree
from oxidec.typeck.query import providers

providers.eval_const = eval_const

__all__ = ["ConstError", "check_const", "evaluate_item", "operand_value", "value_tree"]
