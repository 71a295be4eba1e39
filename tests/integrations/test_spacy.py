import pickle
import subprocess
import sys

import pytest

from perceptext import PerceptextError, Tagger

spacy = pytest.importorskip("spacy")


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("perceptext", config=config)
    return nlp


@pytest.fixture
def own_model(tmp_path):
    Tagger.train([[("red", "COLOUR"), ("fox", "BEAST")]] * 5).save(tmp_path / "own.model")
    return tmp_path / "own.model"


def test_tokens_get_both_kinds_of_tag_and_white_space_gets_its_own():
    doc = pipeline()("Shut  the\ngate.")

    assert [token.pos_ for token in doc] == ["VERB", "SPACE", "DET", "SPACE", "NOUN", "PUNCT"]
    assert [token.tag_ for token in doc] == ["VB", "_SP", "DT", "_SP", "NN", "."]


def test_empty_and_blank_documents_pass():
    assert [[token.tag_ for token in doc] for doc in pipeline().pipe(["", " "])] == [[], ["_SP"]]


def test_other_annotations_are_kept_and_matchers_see_ours():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "PET", "pattern": "dog"}])
    nlp.add_pipe("perceptext")
    matcher = spacy.matcher.Matcher(nlp.vocab)
    matcher.add("phrase", [[{"POS": "ADJ"}, {"TAG": "NN"}]])

    doc = nlp("I have a big dog. It sleeps.")

    assert [span.text for span in matcher(doc, as_spans=True)] == ["big dog"]
    assert (len(list(doc.sents)), [entity.text for entity in doc.ents]) == (2, ["dog"])


def test_a_saved_pipeline_carries_its_own_model(tmp_path, own_model):
    nlp = pipeline(tag=str(own_model))
    nlp.to_disk(tmp_path / "saved", exclude=["ner"])
    data, pickled = nlp.to_bytes(), pickle.dumps(nlp)
    own_model.unlink()

    copies = spacy.load(tmp_path / "saved"), pipeline(tag=str(own_model)).from_bytes(data)

    for copy in [*copies, pickle.loads(pickled)]:
        assert [token.tag_ for token in copy("red fox")] == ["COLOUR", "BEAST"]
        assert copy("the")[0].pos_ == "DET"


def test_an_attribute_can_be_left_unset():
    assert [(token.pos_, token.tag_) for token in pipeline(pos=None)("the")] == [("", "DT")]


def test_pos_takes_only_universal_tags(own_model):
    with pytest.raises(PerceptextError, match="only universal"):
        pipeline(pos=str(own_model))("red fox")


def test_other_pipelines_do_not_import_the_tagger():
    program = (
        "import spacy, sys; assert spacy.blank('en').has_factory('perceptext')\n"
        "sys.exit('perceptext.tagger' in sys.modules)"
    )

    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_lemmas_and_entities_are_set_on_request(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "TOWN", "pattern": "Paris"}])
    nlp.add_pipe("perceptext", config={"lemma": True, "ents": "english-entities"})
    nlp.to_disk(tmp_path)

    for each in nlp, spacy.load(tmp_path):
        doc = each("Mice ran.  Dogs saw Bill Gates in Paris.")
        assert [token.lemma_ for token in doc][:6] == ["mouse", "run", ".", " ", "dog", "see"]
        assert [(span.text, span.label_) for span in doc.ents] == [
            ("Bill Gates", "PER"),
            ("Paris", "TOWN"),
        ]


def test_an_annotator_can_set_the_tags_too():
    doc = pipeline(pos="english-annotator", tag="english-annotator")("Mice ran")

    assert [(token.pos_, token.tag_) for token in doc] == [("NOUN", "NNS"), ("VERB", "VBD")]
