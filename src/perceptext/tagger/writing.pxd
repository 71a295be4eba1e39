from perceptext.evaluation.spans cimport SpanFinder
from perceptext.tagger.decoder cimport Decoder
from perceptext.text.chars cimport FOLDED, LETTER, SPACE, TRAITS
from perceptext.text.output cimport Output
from perceptext.text.texts cimport Tokens
