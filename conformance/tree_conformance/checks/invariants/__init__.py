"""What must hold however ties are broken, each with a verdict of its own."""
