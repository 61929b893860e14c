"""Corpora, references and systems' outputs."""
