"""The working behind a split or a prediction, as data that prints as text."""
