"""The encoder, the latent and the decoder."""
