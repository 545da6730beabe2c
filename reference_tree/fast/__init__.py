"""The literal learner's trees, quickly.

It shares the literal learner's data types and constants, and none of its functions, so that the
tests which hold the two equal compare two whole implementations. README.md has the ideas.
"""
