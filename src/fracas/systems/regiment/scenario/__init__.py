"""What a regiment scenario may say: its keys, their values and their spellings."""
