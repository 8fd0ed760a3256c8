"""The web table and the HTTP API."""
