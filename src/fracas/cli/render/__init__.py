"""Terminal layouts that several commands share."""
