from perceptext.classifier.features cimport Features
from perceptext.classifier.vectors cimport Vectors
from perceptext.engine.learner cimport Example, Learner
from perceptext.engine.random cimport Random
from perceptext.engine.updates cimport judge_each, widen_margin
