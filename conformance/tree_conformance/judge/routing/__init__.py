"""Where training rows and queries go, and what the queries are answered."""
