"""The schema's history. Imports no application code."""
