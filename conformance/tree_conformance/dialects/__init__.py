"""How real libraries differ from the article on purpose. `spec/dialects.md` is the manual.

`axes` names the differences and `profile` picks a value on each. The other modules carry them out,
on top of the reference's own functions.
"""
