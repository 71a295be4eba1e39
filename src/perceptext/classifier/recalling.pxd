from perceptext.classifier.features cimport Features
from perceptext.engine.random cimport Random
from perceptext.engine.weights cimport ShortWeights
