from perceptext.classifier.terms cimport Terms
from perceptext.engine.index cimport Cache, Index
from perceptext.text.texts cimport Texts
