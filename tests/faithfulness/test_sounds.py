import pytest

from g2t_fairseq.faithfulness.sounds import unheard


@pytest.mark.parametrize(
    "subject, obj, text, lacking",
    [
        ("Alan Shepard", "New Hampshire", "Алан Шепард родился в Нью-Хэмпшире.", 0),
        ("John Madin", "Birmingham", "Бирмингем гордится Джоном Мадином.", 0),
        ("John Madin", "Birmingham", "Мадин родился в Бирмингеме.", 0.5),
        ("John Madin", "Birmingham", "Джон Мадин родился в Лондоне.", 1),
        ("Bhajji", "Karnataka", "Бхаджи родом из Малайзии.", 1),
        ("Amsterdam", "2014.0 (metres)", "Полоса в Амстердаме: 2014,0 м.", 0),
        ("Amsterdam", "2014.0 (metres)", "Полоса в Амстердаме: 201 м.", 1),
        ("Mexico", "1930-01-20", "Мексика, 20 января 1930 года.", 1 / 3),
        ("Paris", "Philadelphia", "Paris и Филадельфия.", 0),
        ("A", "Io", "", 0),
    ],
)
def test_counts_the_names_that_a_text_lacks(subject, obj, text, lacking):
    assert unheard([(subject, "is", obj)], [text]) == [pytest.approx(lacking)]
