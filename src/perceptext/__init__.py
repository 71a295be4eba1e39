"""Tag words, classify messages and filter mail with fast perceptrons.

Names are imported on first use: a mail filter starts once per message, and must not pay for
the tagger.
"""

__version__ = "0.1.0"

TYPE_CHECKING = False  # Importing `typing` takes longer than filtering a message.
if TYPE_CHECKING:
    from perceptext.annotator.model import Annotator as Annotator
    from perceptext.annotator.results import Document as Document
    from perceptext.annotator.results import Word as Word
    from perceptext.classifier.model import Classifier as Classifier
    from perceptext.classifier.multilabel import MultiLabelClassifier as MultiLabelClassifier
    from perceptext.errors import DataError as DataError
    from perceptext.errors import ModelFileError as ModelFileError
    from perceptext.errors import PerceptextError as PerceptextError
    from perceptext.mail.filter import MailFilter as MailFilter
    from perceptext.perceptron.averaged import AveragedPerceptron as AveragedPerceptron
    from perceptext.perceptron.binary import Perceptron as Perceptron
    from perceptext.perceptron.vocabulary import Vocabulary as Vocabulary
    from perceptext.tagger.model import Tagger as Tagger
    from perceptext.tagger.results import Span as Span
    from perceptext.tagger.results import Token as Token
    from perceptext.text import NOT_GIVEN as NOT_GIVEN

_HOMES = {
    "Annotator": "annotator.model",
    "AveragedPerceptron": "perceptron.averaged",
    "Classifier": "classifier.model",
    "DataError": "errors",
    "Document": "annotator.results",
    "MailFilter": "mail.filter",
    "ModelFileError": "errors",
    "MultiLabelClassifier": "classifier.multilabel",
    "NOT_GIVEN": "text",
    "PerceptextError": "errors",
    "Perceptron": "perceptron.binary",
    "Span": "tagger.results",
    "Tagger": "tagger.model",
    "Token": "tagger.results",
    "Vocabulary": "perceptron.vocabulary",
    "Word": "annotator.results",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'perceptext' has no attribute {name!r}")
    value = getattr(__import__(f"perceptext.{_HOMES[name]}", fromlist=[name]), name)
    globals()[name] = value
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
