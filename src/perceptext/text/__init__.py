"""Characters, hashing, tokens and sentences."""

RULES = ("english", "generic")  # The tokenizer's sets of rules.
