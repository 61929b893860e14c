"""From RDF terms to the names that a person would write."""

import re
from functools import lru_cache
from urllib.parse import unquote

from g2t_fairseq.core.text import tidy

# "Roma"@it, "1987"^^xsd:gYear, and WebNLG's "100305.0"(minutes)
_LITERAL = re.compile(r'"(.*)"(?:@[A-Za-z][\w-]*|\^\^\S+| ?(\([^()"]*\)))?')
_IRI = re.compile(r"<?https?://[^/\s<>]+((?:[/#][^\s<>]*)?)>?")
_RESOURCE = re.compile(r"^/(?:resource|wiki)/")
_CAMEL_BREAK = re.compile(r"(?<=[a-zа-яё])(?=[A-ZА-ЯЁ0-9])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
EMAIL = re.compile(r"[\w.%+'-]+@[\w-]+(?:\.[\w-]+)+")
# Such as //cdn.example.org/a_b.jpg, /img/a_b.png and C:\a_b.txt
_PATH = re.compile(r"//[\w-]+\.\S+|(?:\.{0,2}/|[A-Z]:\\)?(?:[\w.-]+[/\\])+[\w.-]+\.[a-z]\w{1,3}")
WEB_ADDRESS = re.compile(r"(?:(?:https?|ftp)://|www\.)[^\s<>]+")
_LINK_PREDICATE = re.compile(
    r"\b(?:url|uri|link|href|web ?site|site|home ?page|web ?page|page|repository|repo|endpoint"
    r"|download|documentation|docs|feed|blog|image|logo|photo|thumbnail)s?\b",
    re.IGNORECASE,
)
# An IRI of this look stands for a thing, such as http://example.org/London, and not for a page.
_THING = re.compile(r"<.*|.*/(?:resource|entity|wiki)/.*|.*[/#][A-Z](?![^/]*-\d)[^/.?=]*|.*#[^/]*")
_IDENTIFIER = re.compile(r"(?=.*[a-z]\d)(?=.*_)[a-z\d_.-]+")  # such as resnet50_a1
_UNDERSCORED = re.compile(r"[^\W_][\w.-]*_[\w.-]*")
_FILE = re.compile(r"(?i)\bfile(?: ?name)?$")
_CODE_PREDICATE = re.compile(r"(?i)(?:\bid|identifier|code|\bkey|sku|slug|user ?name|login)$")
_PREFIX = re.compile(r"^[a-z][a-z0-9]*:(?=\w)")


def _local_name(term: str) -> str:
    iri = _IRI.fullmatch(term)
    path = iri[1].rstrip("/#") if iri else ""
    if not path:
        return term.strip("<>") if iri else term
    # DBpedia's and Wikipedia's names may hold a slash themselves: AC/DC.
    local = _RESOURCE.sub("", path) if _RESOURCE.match(path) else re.split("[/#]", path)[-1]
    return unquote(local)


@lru_cache(maxsize=1 << 14)
def entity_name(term: str) -> str:
    """`Abilene,_Texas` is "Abilene, Texas". A quoted literal is kept as written."""
    term = tidy(term)
    literal = _LITERAL.fullmatch(term)
    # The quotes of `"Weird" Al "Yankovic"` are part of the name.
    if literal and '"' not in literal[1].replace('\\"', ""):
        note = literal[2] or unit_of(term.rpartition('"^^')[2].strip("<>"))
        return tidy(literal[1].replace('\\"', '"') + " " + note)
    if EMAIL.fullmatch(address := term.strip("<>").removeprefix("mailto:")):
        return address
    if _PATH.fullmatch(term) or _IDENTIFIER.fullmatch(term):
        return term
    return tidy(_local_name(term).replace("_", " "))


def unit_of(datatype: str) -> str:
    """The unit that a DBpedia datatype stands for, such as "square kilometres", or ""."""
    if not datatype.startswith(("http://dbpedia.org/datatype/", "dbd:")):
        return ""
    words = re.sub(r"^us ", "US ", predicate_name(datatype)).split(" per ")
    plural = {"foot": "feet", "inch": "inches"}.get(words[0].rpartition(" ")[2])
    is_fixed = re.search(r"(?:s|z|yen|sterling|cent|power|fahrenheit)$", words[0])
    words[0] = re.sub(r"\w+$", plural, words[0]) if plural else words[0] + "s" * (not is_fixed)
    return " per ".join(words)


def is_address(name: str) -> bool:
    """Whether a name is an e-mail address, a web address or a file's path."""
    return bool(EMAIL.fullmatch(name) or WEB_ADDRESS.fullmatch(name) or _PATH.fullmatch(name))


def is_link(subject: str, predicate: str, obj: str) -> bool:
    """Whether a triple's object is a web address to be written whole, and not an entity's IRI."""
    if not WEB_ADDRESS.fullmatch(obj.strip().strip("<>")):
        return False
    is_rdf = "://" in subject or "://" in predicate or _PREFIX.match(predicate)
    return bool(_LINK_PREDICATE.search(predicate_name(predicate))) or not (
        is_rdf or _THING.fullmatch(obj.strip())
    )


def is_verbatim(subject: str, predicate: str, obj: str) -> bool:
    """Whether an object stays as it is: a link, or a code, whose underscores are no spaces."""
    name = predicate_name(predicate) if _UNDERSCORED.fullmatch(obj) else ""
    is_code = _FILE.search(name) or (
        _CODE_PREDICATE.search(name) and obj in (obj.lower(), obj.upper())
    )
    return bool(is_code) or is_link(subject, predicate, obj)


@lru_cache(maxsize=1 << 14)
def predicate_name(term: str) -> str:
    """`dbo:birthPlace` is "birth place". Acronyms keep their capitals."""
    name = entity_name(term.replace("_", " ") if _IDENTIFIER.fullmatch(tidy(term)) else term)
    words = _CAMEL_BREAK.sub(" ", _PREFIX.sub("", name)).split()
    return " ".join(word.lower() if word[1:].islower() else word for word in words)


def without_syntax(name: str) -> str:
    """A predicate as a wording file can spell it."""
    return " ".join(re.sub(r'[{}:!|="\[\]]', " ", name.replace("#", " number ")).split())


@lru_cache(maxsize=1 << 12)
def slot_key(predicate: str) -> str:
    """What a wording knows a predicate's name by."""
    return without_syntax(predicate).casefold()
