from perceptext.evaluation.spans cimport SpanFinder
from perceptext.text.blocks cimport ends_line
from perceptext.text.chars cimport SPACE, TRAITS
from perceptext.text.expansion cimport FOLLOWS, WRITTEN, Expansion
from perceptext.text.output cimport Output
from perceptext.text.texts cimport Texts, Tokens
