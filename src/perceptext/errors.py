"""The errors that we raise. Each message names the thing, the fault and the remedy."""


class PerceptextError(Exception):
    """The base class of every error that Perceptext raises for bad data."""


class DataError(PerceptextError, ValueError):
    """Examples, texts or files that cannot be used as they are, or that pass a limit."""


class InputTypeError(PerceptextError, TypeError):
    """A value of the wrong type, such as a `str` where a list of words is expected."""


class ModelFileError(PerceptextError):
    """A model file that is missing, damaged, foreign or from a newer release."""


class MissingExtraError(PerceptextError, ImportError):
    """An optional dependency is not installed."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(
            f"{feature} needs the '{extra}' extra. "
            f'In your copy of Perceptext, run: pip install ".[{extra}]"'
        )


def check_count(value: object, name: str) -> None:
    """Refuse anything but a whole number from 1 up, such as an `int` or one of NumPy's."""
    if not hasattr(value, "__index__") or value.__index__() < 1:
        raise DataError(f"{name} must be a whole number from 1 up, not {value!r}.")
