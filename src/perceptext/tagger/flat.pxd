from perceptext.tagger.decoder cimport Decoder
from perceptext.text.output cimport Output
from perceptext.text.texts cimport Tokens
