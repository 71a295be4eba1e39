from perceptext.engine.index cimport Index
from perceptext.engine.learner cimport Learner
from perceptext.engine.pruning cimport bar, peaks
from perceptext.engine.weights cimport ByteWeights
