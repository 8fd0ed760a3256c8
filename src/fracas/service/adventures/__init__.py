"""Adventures on the page: a reader's sheet, and an author's form."""
