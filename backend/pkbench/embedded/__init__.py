"""A whole installation under one process: private PostgreSQL, Redis, worker and web server."""
