"""The exceptions that bad input raises."""


class InputError(ValueError):
    """Input or options that cannot be used. The message names the place and the cause."""

    def __init__(self, cause: str, where: object = "") -> None:
        super().__init__(f"{where}: {cause}" if where else cause)


class ModelUnavailable(InputError):
    """A pretrained model is not on this machine, and cannot be downloaded now."""
