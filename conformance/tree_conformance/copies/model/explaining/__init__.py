"""Saying why a copy differs. Nothing is named unless it predicts the copy's answers."""
