"""From a Python function to a kernel. docs/contributing/compiler.md walks through the stages.

The binary holds this package under the name _chudf_compiler, so its imports of itself are relative.
"""

from .building import build as build
