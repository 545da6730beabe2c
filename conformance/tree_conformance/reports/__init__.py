"""A run's report for the terminal, as JSON, as JUnit XML, and as a web page."""
