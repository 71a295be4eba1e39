"""A tagger for TextBlob: `TextBlob(text, pos_tagger=PerceptronTagger())`."""

from typing import Any

from textblob.base import BaseTagger
from textblob.tokenizers import WordTokenizer

from perceptext.integrations.nltk import pos_tag, word_tokenize
from perceptext.tagger.model import Tagger


class PerceptronTagger(BaseTagger):  # type: ignore[misc]
    """Gives the words and tag set of TextBlob's default tagger, or else the tags of `tagger`."""

    def __init__(self, tagger: Tagger | None = None) -> None:
        self.tagger = tagger

    def tag(self, text: Any, tokenize: bool = True) -> list[tuple[str, str]]:
        """Tag a str or a blob. Without `tokenize`, its words are separated by white space."""
        if not tokenize:
            words = str(text).split()
        elif isinstance(text, str) or type(text.tokenizer) is WordTokenizer:
            words = word_tokenize(str(text))
        else:
            words = list(map(str, text.tokens))
        return self.tagger.tag(words) if self.tagger else pos_tag(words)
