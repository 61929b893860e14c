import pytest

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.models.protocol import Text
from g2t_fairseq.models.t5.search.penalties import faults

LODGE = [["Fennel_Lodge", "petsAllowed", "false"], ["Fennel_Lodge", "hasParking", "true"]]
FILM = [["Ebb", "genre", "drama"], ["Ebb", "genre", "comedy"]]
CLUB = [["Dunmere", "league", "Northern Counties League"], ["Dunmere", "fans", "12480.5"]]


@pytest.mark.parametrize(
    ("triples", "text", "is_sound"),
    [
        (LODGE, "Fennel Lodge has parking but does not allow pets.", True),
        (LODGE, "Pets are prohibited at Fennel Lodge, which has parking.", True),
        (LODGE, "Fennel Lodge has parking and allows pets.", False),
        (LODGE, "Fennel Lodge has no parking and does not allow pets.", False),
        (LODGE, "Fennel Lodge does not allow pets.", False),
        (LODGE, "Fennel Lodge does not allow pets, and its parking is true.", False),
        (CLUB, "Dunmere, of the Northern Counties League, has 12,480.5 fans.", True),
        (CLUB, "Dunmere, of the Northern Counties League league, has 12,480.5 fans.", False),
        (CLUB, "Dunmere, of the Northern League, has 12,480.5 fans.", False),
        (CLUB, "Dunmere, of the Northern Counties League, has 12,480 fans.", False),
        (CLUB, "Dunmere, of the Northern Counties League, has 12,480.5 fans and", False),
        (FILM, "Ebb's genres are drama and comedy.", True),
        (FILM, "Ebb's genre is drama and comedy.", False),
        ([["Tom", "REPORTS_TO", "Mara"]], "Tom reports to Mara.", True),
        ([["Tom", "REPORTS_TO", "Mara"]], "Mara reports to Tom.", False),
        ([["Zed", "supplier", "Tarn"]], "Tarn is the supplier of Zed.", True),
        ([["Zed", "supplier", "Tarn"]], "Zed is a supplier of Tarn.", False),
        (
            [["Zed", "birthPlace", "Oslo"]],
            "Zed is a former professional footballer from Oslo.",
            False,
        ),
        ([["Zed", "home", "Bora Bora"]], "Zed lives on Bora Bora.", True),
        ([["Zed", "status", "outOfStock"]], "Zed is out of stock.", True),
    ],
)
def test_what_counts_as_a_fault(triples, text, is_sound):
    costs = [cost([Graph.of(triples)], [[Text(text, 0, [])]])[0][0] for cost in faults("en")]
    assert (sum(costs) == 0) == is_sound
