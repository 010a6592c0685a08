import pytest

import mtqe


def test_checks_on_a_sentence_and_on_a_corpus():
    [finding] = mtqe.sentence_check("😀 {count} files", "😀 {Anzahl} Dateien", pair="en-de")
    assert (finding.check, finding.start, finding.end) == ("placeholders", 2, 10)
    assert mtqe.sentence_check("2 mg", "3 mg", pair="en-de", skip_check="Numbers") == []
    first, second = mtqe.corpus_check(["Save", "Save"], ["Speichern", "Sichern"], pair="en-de")
    assert (first, [finding.check for finding in second]) == ([], ["consistency"])


def test_sentence_metrics_have_their_values_by_definition():
    assert mtqe.sentence_ter("a b c D", "a b c d") == 0
    assert mtqe.sentence_ter("a b c D", "a b c d", case_sensitive=True) == 25
    assert mtqe.sentence_ter("a b", ["x y", "a b"]) == 0
    precisions = 4 / 5 * 3 / 4 * 2 / 3 * 1 / 2
    assert mtqe.sentence_bleu("a b c d e", "a b c d f") == pytest.approx(100 * precisions**0.25)
    assert mtqe.sentence_bleu("a b", "a b") == pytest.approx(100)
    assert mtqe.sentence_chrf("Teekessel", "Tee kessel") == 100
    assert mtqe.sentence_chrf("Teekessel", "Tee kessel", words=True) < 100


def test_a_corpus_takes_one_reference_or_several():
    mts, references = ["a b c", "d"], ["a b c", "e"]
    assert mtqe.corpus_ter(mts, references) == mtqe.corpus_ter(iter(mts), [references])
    assert mtqe.corpus_ter(mts, references).score == 25
    assert mtqe.corpus_ter(mts, [references, mts]).signature.startswith("nrefs:2|")
    assert mtqe.corpus_bleu(["a b"], ["a b"]).score == 0
    assert mtqe.corpus_chrf(mts, mts, words=True)[:2] == ("chrF2++", 100)


@pytest.mark.parametrize("call", [mtqe.corpus_ter, mtqe.corpus_bleu, mtqe.corpus_chrf])
def test_a_corpus_of_another_shape_is_refused(call):
    with pytest.raises(mtqe.InputError, match="1 segments, but there are 2"):
        call(["a", "b"], ["a"])
    with pytest.raises(TypeError, match="sentence_"):
        call("ab", "ab")
    with pytest.raises(mtqe.InputError, match="2 sources and 1 translations"):
        mtqe.corpus_check(["a", "b"], ["a"], pair="en-de")
