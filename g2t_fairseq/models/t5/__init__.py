"""The pretrained family: a T5 backbone from Hugging Face, with small trained adapters."""
