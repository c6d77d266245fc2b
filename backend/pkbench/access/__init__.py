"""Who may do what: tokens, their roles, and signing in."""
