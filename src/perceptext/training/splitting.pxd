from perceptext.engine.lessons cimport Lessons
from perceptext.engine.sightings cimport Census
from perceptext.text.blocks cimport BLOCK_LIMIT
from perceptext.text.chars cimport DIGIT, LETTER, MARK, TRAITS, UNSPACED, look_up
from perceptext.text.expansion cimport Expansion
from perceptext.text.gaps cimport Gaps
from perceptext.text.segments cimport JOIN, PADDING, SENTENCE, SPLIT
from perceptext.text.texts cimport Tokens
from perceptext.text.tokenizer cimport Tokenizer
