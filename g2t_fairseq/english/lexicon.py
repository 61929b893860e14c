"""The English word lists behind the faithfulness check. Model-written; lower case, no accents."""


def word_set(text: str) -> frozenset[str]:
    """The words of a list that is written with spaces between them."""
    return frozenset(text.split())


FUNCTION_WORDS = word_set(
    """a an the of in on at to for from by with and or as is are was were be been it its he she
    his her they their this that these those there which who whose where when de del la le el di
    da do du van von der den s i"""
)
GENDERED = word_set("he his him she her")
# Nouns that say what kind of thing a name is. Texts capitalise them, add them and drop them.
KINDS = word_set(
    """language people airport international university college school institute city county
    state states province region district township town village island islands republic kingdom
    club football fc f c sc afc league cup team stadium arena river lake sea mount music band
    records group company inc ltd corporation press building hall tower house hotel monument
    memorial museum architecture style cuisine comics character book novel film series journal
    party army navy force air space national royal federal central north south east west northern
    southern eastern western new saint st dr mr mrs ms sir jr sr president vice prime minister
    mayor governor senator king queen leader chief director doctor professor general secretary
    chancellor chairman ceo bachelor master masters science arts degree b m ba bs ma ms bsc msc
    phd id no number code location identifier runway
    capital country government parliament council assembly senate representative representatives
    congress member crew pilot commander mission war world native municipality community english
    latin svg km kg lord lady library justice doctorate tv aka hq"""
)
NUMBER_WORDS = {
    word: str(value)
    for words in (
        "zero one two three four five six seven eight nine ten eleven twelve",
        "zeroth first second third fourth fifth sixth seventh eighth ninth tenth",
    )
    for value, word in enumerate(words.split())
}
# A place's adjective is mostly its stem with one of these.
DEMONYM_ENDINGS = (
    *("n", "an", "nese", "ian", "ean", "ns", "ans", "ians", "eans", "ese", "ish", "i", "is", "ic"),
    *("ine", "ines", "ino", "inos", "iards", "er", "ers"),
)
# Other names for the same thing, and the adjectives that the endings do not give.
ALIASES = (
    ("united states", "us", "u s", "usa", "u s a", "america", "american", "americans"),
    ("united kingdom", "great britain", "uk", "u k", "britain", "british", "britons"),
    ("soviet union", "ussr", "soviet"),
    ("netherlands", "holland", "dutch"),
    ("france", "french"),
    ("spain", "spanish", "spaniard", "spaniards"),
    ("switzerland", "swiss"),
    ("denmark", "danish", "danes"),
    ("greece", "greek", "greeks"),
    ("ireland", "irish"),
    ("england", "english"),
    ("scotland", "scottish", "scots"),
    ("wales", "welsh"),
    ("poland", "polish", "poles"),
    ("finland", "finnish", "finns"),
    ("norway", "norwegian", "norwegians"),
    ("belgium", "belgian", "belgians"),
    ("portugal", "portuguese"),
    ("philippines", "philippine", "filipino", "filipinos"),
    ("thailand", "thai"),
    ("peru", "peruvian", "peruvians"),
    ("cyprus", "cypriot"),
    ("germany", "german", "germans"),
    ("czech republic", "czechia", "czech"),
    ("deceased", "dead", "died", "death", "passed away", "passing away", "late"),
    ("retired", "retiring", "retirement", "retiree"),
    ("hardcover", "hard cover", "hardback", "hard back"),
    ("paperback", "paper back", "softcover"),
)
