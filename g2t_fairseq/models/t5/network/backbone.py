"""Loading the pretrained T5 that a checkpoint builds on."""

from typing import Any

from g2t_fairseq.storage.hub import Pretrained


class Backbone(Pretrained):
    """A T5 model."""

    model_type = "t5"

    def load(self) -> Any:
        """The model as Transformers builds it, in fp32. No code from its files is run."""
        self.verify()
        import torch
        import transformers  # takes seconds, and describing seldom needs it

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        with torch.random.fork_rng([]), torch.inference_mode(False):
            model = transformers.T5ForConditionalGeneration.from_pretrained(
                self.folder, use_safetensors=True, dtype=torch.float32
            )
        return model.requires_grad_(False)
