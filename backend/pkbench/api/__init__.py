"""The web application: routes of all domains, guards and the built dashboard."""
