"""Raw text to lemmas, tags and features, by composing a tagger with choosers."""
