"""The bundled adapters. Each is one file that runs on its own, and can be copied as a template."""
