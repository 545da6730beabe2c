"""Judging a fitted model's exported copy: does it answer alike at every node?

`model/` checks one model against its copy, and is behind `check_copy`. `via/` is behind
`run --via`: it fits many models, has a converter copy each, and hands each pair to `model/`.
`converters` holds the bundled converters.
"""
