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
