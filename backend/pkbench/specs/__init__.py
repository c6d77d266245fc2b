"""What a user asks for, and its expansion into cases."""
