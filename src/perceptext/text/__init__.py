"""Characters, hashing, tokens and sentences."""
