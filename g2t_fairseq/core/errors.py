"""The exceptions that bad input raises."""

from g2t_fairseq.core.text import harmless


class InputError(ValueError):
    """Input or options that cannot be used. The message names the place and the cause."""

    def __init__(self, cause: str, where: object = "") -> None:
        super().__init__(harmless(f"{where}: {cause}" if where else cause))


class ModelUnavailable(InputError):
    """A pretrained model is not on this machine, and cannot be downloaded now."""

    def __init__(self, name: str, cause: str = "") -> None:
        super().__init__(name)
        self.name, self.cause = name, cause

    def __str__(self) -> str:
        return (
            f"{self.name} is not downloaded yet, and Hugging Face does not give it ({self.cause})."
            " Try again later. Only --model compact, a weaker model for non-commercial use, and"
            " --checker rules, which sees names but not meaning, need no download"
        )
