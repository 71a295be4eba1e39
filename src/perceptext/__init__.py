"""Tag words, classify messages and filter mail with fast perceptrons.

Names are imported on first use: a mail filter starts once per message, and must not pay for
the tagger.
"""

lazy from perceptext.annotator.model import Annotator
lazy from perceptext.annotator.results import Document, Word
lazy from perceptext.classifier.model import Classifier
lazy from perceptext.classifier.multilabel import MultiLabelClassifier
lazy from perceptext.errors import DataError, ModelFileError, PerceptextError
lazy from perceptext.mail.filter import MailFilter
lazy from perceptext.perceptron.averaged import AveragedPerceptron
lazy from perceptext.perceptron.binary import Perceptron
lazy from perceptext.perceptron.vocabulary import Vocabulary
lazy from perceptext.tagger.model import Tagger
lazy from perceptext.tagger.results import Span, Token
lazy from perceptext.text import NOT_GIVEN

__version__ = "0.1.0"
__all__ = [
    "NOT_GIVEN",
    "Annotator",
    "AveragedPerceptron",
    "Classifier",
    "DataError",
    "Document",
    "MailFilter",
    "ModelFileError",
    "MultiLabelClassifier",
    "PerceptextError",
    "Perceptron",
    "Span",
    "Tagger",
    "Token",
    "Vocabulary",
    "Word",
]
