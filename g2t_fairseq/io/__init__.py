"""Reading graphs and texts from files, writing files whole, and opening stored formats."""
