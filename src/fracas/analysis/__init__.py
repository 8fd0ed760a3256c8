"""The odds of a fight: exact or sampled, under the tactics or under best play, one at a time or many."""
