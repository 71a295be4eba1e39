"""Read a table of annotations: a word a row, lists of words and tags, or texts with offsets."""

from collections.abc import Iterator

from perceptext.errors import DataError
from perceptext.formats import delimited, documents, objects, offsets, wordlists
from perceptext.formats.encoding import Notify
from perceptext.formats.findings import Findings
from perceptext.formats.request import Request
from perceptext.formats.schemes import Tagged, allows_spans, with_names
from perceptext.formats.sources import Text, delimited_table
from perceptext.formats.table import Table
from perceptext.formats.wordroles import announce, not_tagged, unnamed_numbers, word_roles
from perceptext.formats.wordrows import read_word_rows, with_marks_quoted
lazy from perceptext.formats.alignment import Aligner, language_of
lazy from perceptext.text.rules import TextRules


class Exports:
    """Once a text has been split for a new model, `tokenizer` names the rules that it must get."""

    def __init__(self, request: Request, notify: Notify, tokenizer: str | None) -> None:
        self.tokenizer, self._request, self._notify = tokenizer, request, notify

    def table_in(self, text: Text) -> Table:
        hints = self._request.hints
        if documents.looks_like_json(text.start):
            return documents.read_json(text.start, text.passages, text.name, hints, self._notify)
        separator = delimited.find_separator(text.start)[0]
        text = text._replace(passages=with_marks_quoted(text.start, text.passages, separator))
        return delimited_table(text, separator, hints, self._notify)

    def read(self, table: Table, findings: Findings) -> Iterator[Tagged]:
        if table.format == "folder":
            raise not_tagged(table.name, "is a folder, so name the files of tagged words in it")
        findings.unit = table.unit
        sample, table = objects.first_rows(table)
        if not sample:
            return iter(())
        lists = wordlists.find_lists(sample, self._request.text_column)
        if not lists and (keys := offsets.find_keys(table, sample, self._request)):
            return self._offsets(table, keys, findings)
        words = wordlists.as_word_table(table, sample, lists) if lists else table
        roles = word_roles(words, self._request)
        if fault := unnamed_numbers(words, roles.tag, self._request):
            raise DataError(f"{table.name}: {fault}")
        if lists:
            announce(words, roles, self._notify)
            batches = wordlists.read_word_lists(table, lists, roles, findings)
        else:
            batches = read_word_rows(table, roles, findings, self._notify)
        names = table.class_names.get(words.columns[roles.tag])
        return (
            with_names(batches, names, findings)
            if names and not self._request.tag_names
            else batches
        )

    def _offsets(self, table: Table, keys: offsets.Keys, findings: Findings) -> Iterator[Tagged]:
        self._request.check_extra_columns(table.name, 0)
        if not allows_spans(self._request.known):
            raise DataError(
                f"{table.name} has spans, but the model's tags are not O, B-X and I-X. "
                "Name a model such as english-entities, or train a new one."
            )
        aligner = None
        for texts in filter(None, offsets.read_documents(table, keys, findings)):
            if aligner is None:
                aligner = Aligner(rules := self._rules(texts))
                spans = f" and spans from {keys.spans[0]!r}" if len(keys.spans) == 1 else ""
                way = f"by the {rules.name} tokenizer" if rules else "as the spans call for"
                self._notify(f"{table.name}: texts from {keys.text!r}{spans}, split {way}.")
            yield aligner.tagged(texts, findings)
        if aligner:
            aligner.check(findings)

    def _rules(self, texts: list[offsets.Document]) -> TextRules | None:
        if self._request.model:
            return self._request.model.rules
        self.tokenizer = self.tokenizer or language_of(texts)
        return TextRules.current(self.tokenizer) if self.tokenizer else None
