"""The bundled adapters. Those for Python libraries are served by `serving.py`."""
