"""Writing an exact number as text."""

from decimal import Context, Decimal
from fractions import Fraction


def numeral(number: Fraction) -> str:
    """Text that `exact` reads back as the same number: a decimal if one exists, else a ratio.

    >>> numeral(Fraction(3, 20)), numeral(Fraction(2, 3))
    ('0.15', '2/3')
    """
    top, bottom = number.as_integer_ratio()
    # Decimal prints integers of any length, where str() stops at 4,300 digits.
    if pow(10, bottom.bit_length(), bottom):
        return f"{Decimal(top)}/{Decimal(bottom)}"
    enough = Context(prec=top.bit_length() + bottom.bit_length())
    return f"{enough.divide(top, bottom):f}"
