"""The bundled models, by name."""

import os

NAMES = ("english", "english-penn", "english-entities", "english-annotator", "sms-spam")


def bundled_path(name: str) -> str:
    return os.path.join(os.path.dirname(__file__), f"{name}.model")
