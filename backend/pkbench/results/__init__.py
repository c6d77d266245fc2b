"""From stored samples to statistics, tables and findings."""
