"""The pieces that pages are built of. Each is a function from data to HTML."""
