from perceptext.engine.pool cimport Worker
from perceptext.evaluation.spans cimport SpanFinder
from perceptext.tagger.building cimport named, spans_in
from perceptext.tagger.inputs cimport add_sentence
from perceptext.text.expansion cimport WRITTEN, Expansion
from perceptext.text.texts cimport Texts, Tokens
from perceptext.text.tokenizer cimport Tokenizer
