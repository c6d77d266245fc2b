"""The commits of registered programs, and the jobs that work through a range of them: tracking and bisection."""
