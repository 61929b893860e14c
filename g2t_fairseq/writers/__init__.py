"""Whatever turns plans into texts, each behind the protocol of `writer`."""
