"""What a cell is: its type, its unit and its qualifiers, settled before any text is written."""
