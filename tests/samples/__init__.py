"""Small resources written for the tests."""
