import re
from random import Random

import pytest

from g2t_fairseq.english.composer import Composer
from g2t_fairseq.english.frames import by_use
from g2t_fairseq.english.usage import wording
from g2t_fairseq.models.cge.augmentation.augmenter import Augmenter
from g2t_fairseq.models.cge.augmentation.corpus_frames import CorpusFrames
from g2t_fairseq.models.cge.augmentation.neutral import neutral_references
from g2t_fairseq.models.cge.encoding import levi
from g2t_fairseq.models.cge.encoding.known import Known
from g2t_fairseq.models.cge.encoding.pairs import Pair
from g2t_fairseq.models.cge.encoding.slots import decode_text, encode_texts
from g2t_fairseq.models.cge.encoding.vocabulary import EOS, UNK, Vocabulary

BYTES = Vocabulary([], [])


def example(fact, *texts):
    graph = levi.from_facts([fact], BYTES)
    return Pair(graph, list(texts), encode_texts(texts, graph, BYTES))


def augmenter_of(pairs, vocabulary, english=True):
    known = Known.after_training(
        [fact for pair in pairs for fact in pair.graph.facts], True, english
    )
    return Augmenter(pairs, vocabulary, known, max(len(p.graph.triples) for p in pairs), english)


def test_no_english_is_composed_for_another_language():
    corpus = [example((name, "local", "Faro"), f"{name} vai a Faro.") for name in ("Ana", "Rui")]
    made = augmenter_of(corpus, BYTES, english=False)(30, Random(1))
    texts = {decode_text(pair.targets[0], pair.graph, BYTES, english=False) for pair in made}
    assert texts == {"Ana vai a Faro.", "Rui vai a Faro."}


def test_frames_come_from_references_that_assume_nothing():
    corpus = [
        example(
            (name, "origin place", "United States"),
            f"{name} hails from the United States.",
            f"{name} is a dessert from the United States.",
            f"He hails from the United States, does {name}.",
            f"{name} hails from America.",
        )
        for name in ("Bionico", "Binignit")
    ]
    references = neutral_references(corpus, BYTES, english=True)
    assert [each.text for each in references] == ["{0} hails from the {1}."] * 2
    frames = CorpusFrames(references, BYTES.layout).of("origin place", "Velmora")
    assert max(frames, key=lambda frame: frame.weight).text == "{s} hails from {o}"


@pytest.mark.parametrize(
    "predicate, allowed",
    [("birth place", {"who"}), ("owner", {"which", "it", "its"}), ("x", set())],
)
def test_pronouns_wait_for_a_predicate_that_shows_what_a_subject_is(predicate, allowed):
    facts = [("Ada", predicate, "Bay"), ("Ada", "knows", "Cy"), ("Ada", "mouth", "Di")]
    facts.append(("Ada", "crosses", "Em"))
    frames = {fact: by_use(wording(*fact[1:]), fact[2]) for fact in facts}
    texts = [Composer(frames, ["birth place", "owner"], (), Random(n)).text() for n in range(300)]
    words = set(re.findall(r"\w+", " ".join(texts).lower()))
    assert words & {"who", "which", "it", "its", "he", "she"} == allowed
    assert all(text.count(obj) == 1 for text in texts for _, _, obj in facts)


def test_examples_are_seeded_marked_and_name_their_entities(data):
    training = data.pairs("train")
    augmenter = augmenter_of(training, data.vocabulary)
    made = augmenter(400, Random(1))
    assert made == augmenter(400, Random(1)) != augmenter(400, Random(2))
    for each in made:
        graph, (target,) = each.graph, each.targets
        text = decode_text(target, graph, data.vocabulary, english=True)
        assert 1 <= len(graph.triples) <= max(len(pair.graph.triples) for pair in training)
        assert any(graph.subwords[node][0] == UNK for _, node, _ in graph.triples)
        assert {len(data.vocabulary) + node for node in range(graph.entities)} <= set(target), text
        assert target[-1] == EOS and not re.search("[{}\0]", text)


@pytest.mark.parametrize("fact", [("A", "in", "A"), ("1", "is the", "2"), ("{s}", "the {x}", "}")])
def test_a_corpus_of_one_odd_fact(fact):
    corpus = [example(fact, f"{' '.join(fact)} in the end.")] * 2
    augmenter = augmenter_of(corpus, BYTES)
    assert len(augmenter(50, Random(1))) == 50
