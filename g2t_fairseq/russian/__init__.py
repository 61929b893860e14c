"""Everything that knows Russian."""
