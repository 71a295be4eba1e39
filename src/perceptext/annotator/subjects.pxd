from perceptext.annotator.basis cimport Basis
from perceptext.annotator.lemmas cimport Lemmatiser, casing_of
from perceptext.annotator.tags cimport TagChooser
from perceptext.engine.lessons cimport Lessons
from perceptext.tagger.casing cimport Casing
from perceptext.text.texts cimport Tokens
