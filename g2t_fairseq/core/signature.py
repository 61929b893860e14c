"""The line in each record that says what wrote and checked its texts."""

from g2t_fairseq import __version__

_THEN = " + "


def signature(**parts: object) -> str:
    """In the form of a score's signature."""
    return "|".join(f"{name}:{value}" for name, value in (parts | {"version": __version__}).items())


def after_writing(earlier: object, checking: str) -> str:
    """A record that `describe` wrote goes on naming its model when it is checked again."""
    is_described = isinstance(earlier, str) and earlier.startswith("model:")
    return str(earlier).partition(_THEN)[0] + _THEN + checking if is_described else checking
