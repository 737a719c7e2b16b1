"""Reading English: sentences, the kinds of phrase in them, and whether they give a reason."""
