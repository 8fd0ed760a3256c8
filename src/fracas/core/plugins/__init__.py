"""What a system supplies beside its rules: its words, its look on the page, and its importer."""
