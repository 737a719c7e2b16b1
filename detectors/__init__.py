"""What a change did, decided from values alone: no network, database or subprocess."""
