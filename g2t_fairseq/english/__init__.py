"""Everything that knows English: forms of dates and numbers, wording and plain sentences."""
