"""The edges: tables from files and from Python objects, the model file, and safe writing."""
