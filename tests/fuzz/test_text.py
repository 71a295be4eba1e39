"""Any text is split, tagged, written and classified, with exact offsets."""

import json

from perceptext import Classifier, Tagger
from perceptext.integrations.nltk import sent_tokenize, word_tokenize
from perceptext.tagger.writing import FORMATS, Layout

TEXT = (
    'Dr. Li can\'t e-mail a@b.org—"why?!" See http://x.org/a?b=1 :-) 👩🏽‍💻.\r\n\r\n'
    "1. Gonna pay $3,000.50 (U.S.) at 5 p.m... 日本語。\n- Привет, мир"
    " e\u0301\u0323 \u1112\u1161\u11ab \u0958\u037e"
).encode()


def test_any_text_gets_tags_and_a_label(rounds, mutated):
    finder = Tagger.train([[("in", "O"), ("New", "B-LOC"), ("York", "I-LOC")]])
    taggers, classifier = [Tagger.english("penn"), finder], Classifier.train(["a", "é"], [1, 2])
    for choose in rounds(150):
        text = mutated(TEXT, choose).decode(errors="surrogateescape")
        for tagger in taggers:
            sentences = tagger.tag_text(text, confidence=True)
            tokens = [token for sentence in sentences for token in sentence]
            assert all(text[t.start : t.end] == t.text and 0 <= t.confidence <= 1 for t in tokens)
            outputs = [tagger.write_text([(0, text, None)], Layout(f, 3, True)) for f in FORMATS]
            assert len(list(map(json.loads, outputs[1].splitlines()))) == len(sentences)
        assert all(word_tokenize(text)) and all(each in text for each in sent_tokenize(text))
        assert classifier.explain(text).label == classifier.classify(text)
