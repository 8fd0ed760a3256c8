"""What every front end does, with no transport: fights, drafts, armies, long jobs and the JSON models."""
