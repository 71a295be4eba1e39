"""Tag words: parts of speech, chunks and entities."""
