"""Files: reading lines, writing without loss, resuming, stored formats, downloads and the cache."""
