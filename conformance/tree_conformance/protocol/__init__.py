"""Talking to a learner. `spec/protocol.md` is the manual."""
