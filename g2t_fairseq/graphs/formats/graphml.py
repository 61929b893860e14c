"""GraphML, as networkx, Gephi and yEd write it."""

import re
from collections.abc import Iterable, Iterator, Sequence

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import Record
from g2t_fairseq.graphs.formats.objects import UNDIRECTED, network_of
from g2t_fairseq.graphs.formats.rdf import sound_xml
from g2t_fairseq.graphs.reading import Reading

_UNDIRECTED = re.compile(r"""edgedefault\s*=\s*.undirected.|\bdirected\s*=\s*.false.""")


def is_graphml(head: Sequence[str]) -> bool:
    """Whether a file that starts with these lines is GraphML."""
    return head[0].startswith("<") and any("<graphml" in line for line in head)


def read_graphml(lines: Iterable[str], reading: Reading) -> Iterator[Record]:
    """An edge runs from its source to its target, even in a graph that has no direction."""
    import networkx  # slow to load

    text, undirected = _UNDIRECTED.subn("", "\n".join(sound_xml(lines, reading)))
    text = re.sub(r"<graph(?![\w])(?![^>]*edgedefault)", '<graph edgedefault="directed"', text)
    if undirected:
        reading.warn(f"{reading.name}: {UNDIRECTED}, so each is read from its source to its target")
    try:
        graph = networkx.parse_graphml(text, force_multigraph=True)
    except (networkx.NetworkXError, KeyError, ValueError, SyntaxError) as error:
        raise InputError(f"broken GraphML: {error}", reading.name) from None
    for _, attributes in graph.nodes(data=True):
        for key in ("x", "y", "r", "g", "b", "shape_type"):  # how it is drawn
            attributes.pop(key, None)
    return network_of(graph, reading, keyed=False).records()
