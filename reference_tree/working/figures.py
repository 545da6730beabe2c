"""How numbers are written. `=` joins two exact forms, and `~` marks a rounded one."""

from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from typing import Final

from ..arithmetic import Measure

_SHORT: Final = 100_000
"""A fraction is written out while both its terms are below this."""
_KEPT_BITS: Final = 256
_WORKING: Final = Context(prec=70, Emax=MAX_EMAX, Emin=MIN_EMIN)


def _to_digits(number: Fraction, digits: int) -> Decimal:
    # Only the leading bits are converted: converting 100,000 digits takes quadratic time.
    top, bottom = number.as_integer_ratio()
    a, b = (max(0, term.bit_length() - _KEPT_BITS) for term in (top, bottom))
    near = _WORKING.multiply(_WORKING.divide(top >> a, bottom >> b), _WORKING.power(2, a - b))
    return Context(prec=digits, Emax=MAX_EMAX, Emin=MIN_EMIN).plus(near)


def _written(number: Decimal) -> str:
    return f"{number:f}" if -7 < number.adjusted() < 16 else f"{number.normalize(_WORKING):e}"


def _exactly(number: Fraction, digits: int) -> str | None:
    near = _to_digits(number, digits).normalize(_WORKING)
    return _written(near) if Fraction(near) == number else None


def decimal(number: Measure) -> str:
    """A decimal alone: exact if it is short, else to four digits, or to two places if larger.

    >>> decimal(Fraction(19, 80)), decimal(Fraction(2, 3)), decimal(Fraction(10**400))
    ('0.2375', '~0.6667', '1e+400')
    """
    number = Fraction(number)
    if number.denominator == 1 and abs(number) < 10**15:
        return str(number)
    digits = len(str(abs(int(number)))) + 2 if 100 <= abs(number) < 10**15 else 4
    return _exactly(number, digits + 2) or f"~{_written(_to_digits(number, digits))}"


def ratio(number: Measure) -> str:
    """A fraction alone, or its decimal if it is long or was never a fraction.

    >>> ratio(Fraction(2, 3)), ratio(Fraction(1, 3**50))
    ('2/3', '~1.393e-24')
    """
    if isinstance(number, Fraction) and max(map(abs, number.as_integer_ratio())) < _SHORT:
        return str(number)
    return decimal(number)


def figure(number: Measure) -> str:
    """A fraction with its decimal.

    >>> figure(Fraction(12, 25)), figure(Fraction(11, 15)), figure(Fraction(4))
    ('12/25 = 0.48', '11/15 ~ 0.7333', '4')
    """
    fraction, digits = ratio(number), decimal(number)
    if fraction == digits:
        return digits
    return f"{fraction} ~ {digits[1:]}" if digits[0] == "~" else f"{fraction} = {digits}"


def equation(left: str, number: Measure) -> str:
    """Some arithmetic and its result.

    >>> equation("6 / 9", Fraction(2, 3)), equation("rho", Fraction(1, 3**50))
    ('6 / 9 = 2/3 ~ 0.6667', 'rho ~ 1.393e-24')
    """
    result = figure(number)
    return f"{left} ~ {result[1:]}" if result[0] == "~" else f"{left} = {result}"


def quotient(top: Fraction, bottom: Fraction) -> str:
    """A division, not yet carried out.

    >>> quotient(Fraction(8, 3), Fraction(10))
    '(8/3) / 10'
    """
    return " / ".join(f"({term})" if "/" in term else term for term in map(ratio, (top, bottom)))


def measurement(number: Fraction) -> str:
    """A value or a threshold, with all its digits up to thirty, since each may decide a branch.

    >>> measurement(Fraction("0.3815")), measurement(Fraction(500, 3))
    ('0.3815', '500/3 ~ 166.67')
    """
    return _exactly(number, 30) or figure(number)
