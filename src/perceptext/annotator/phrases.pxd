from perceptext.text.texts cimport Tokens
