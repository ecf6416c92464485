"""Compare the rows of lists as names: pairs and groups in one list, and links between two."""
