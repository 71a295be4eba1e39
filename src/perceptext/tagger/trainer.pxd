from libc.math cimport sqrt
from perceptext.engine.hashing cimport mix
from perceptext.engine.index cimport Index
from perceptext.engine.learner cimport Example, Learner
from perceptext.engine.random cimport Random
from perceptext.engine.updates cimport on_mistake
from perceptext.engine.weights cimport ByteWeights
from perceptext.tagger.counts cimport TagCounts
from perceptext.tagger.encoded cimport Encoded
from perceptext.tagger.keys cimport FeatureKeys
from perceptext.tagger.lattice cimport Lattice
