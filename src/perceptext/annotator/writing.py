"""Say where each layer goes in the formats that are written with no object for each word."""

from perceptext.annotator.state import AnnotatorState
from perceptext.formats.treebank import FIELDS
from perceptext.tagger.writing import Field, Layout, Writer

IN_MISC = {"entities": "NER", "noun_phrases": "Chunk"}


def writer(state: AnnotatorState, names: tuple[str, ...], layout: Layout) -> Writer:
    values = {name: None if name == "lemma" else state.layers[name].values for name in names}
    fields = [Field(name, FIELDS[name], values[name]) for name in names if name in FIELDS]
    spans = [Field(name, IN_MISC[name], values[name]) for name in names if name in IN_MISC]
    return Writer(layout, "words", fields, spans, state.rules)
