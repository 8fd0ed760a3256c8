"""The screens of the web table."""
