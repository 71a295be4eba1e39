from perceptext.classifier.features cimport Features
from perceptext.classifier.terms cimport BIAS, SPLIT_WORDS, Terms
from perceptext.classifier.vectors cimport Vectors
from perceptext.engine.index cimport Index
from perceptext.engine.learner cimport Example, Learner
from perceptext.engine.updates cimport judge_each, widen_margin
from perceptext.engine.weights cimport ShortWeights
from perceptext.text.texts cimport Texts
