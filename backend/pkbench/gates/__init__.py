"""Gates: is one revision slower than another, or does it scale worse?"""
