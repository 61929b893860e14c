import re
from random import Random

import pytest

from g2t_fairseq.english.composer import Composer
from g2t_fairseq.english.frames import by_use
from g2t_fairseq.english.wording import wording
from g2t_fairseq.io.prepared import Example
from g2t_fairseq.models.cge import levi
from g2t_fairseq.models.cge.augmentation.augmenter import Augmenter
from g2t_fairseq.models.cge.augmentation.corpus_frames import CorpusFrames
from g2t_fairseq.models.cge.augmentation.neutral import neutral_references
from g2t_fairseq.models.cge.familiar import Familiar
from g2t_fairseq.models.cge.slots import decode_text, encode_texts
from g2t_fairseq.models.cge.vocabulary import EOS, UNK, Vocabulary

BYTES = Vocabulary([], [])


def example(fact, *texts):
    graph = levi.from_facts([fact], BYTES)
    return Example(graph, list(texts), encode_texts(texts, graph, BYTES))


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
    references = neutral_references(corpus, BYTES)
    assert [each.text for each in references] == ["{0} hails from the {1}."] * 2
    frames = CorpusFrames(references).of("origin place", "Velmora")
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
    training = data.examples("train")
    familiar = Familiar.of(training, augmented=True)
    augmenter = Augmenter(training, data.vocabulary, familiar)
    made = augmenter(400, Random(1))
    assert made == augmenter(400, Random(1)) != augmenter(400, Random(2))
    for each in made:
        graph, (target,) = each.graph, each.targets
        text = decode_text(target, graph, data.vocabulary)
        assert 1 <= len(graph.triples) <= familiar.largest_graph
        assert any(graph.subwords[node][0] == UNK for _, node, _ in graph.triples)
        assert {len(data.vocabulary) + node for node in range(graph.entities)} <= set(target), text
        assert target[-1] == EOS and not re.search("[{}\0]", text)


@pytest.mark.parametrize("fact", [("A", "in", "A"), ("1", "is the", "2"), ("{s}", "the {x}", "}")])
def test_a_corpus_of_one_odd_fact(fact):
    corpus = [example(fact, f"{' '.join(fact)} in the end.")] * 2
    augmenter = Augmenter(corpus, BYTES, Familiar.of(corpus, augmented=True))
    assert len(augmenter(50, Random(1))) == 50
