"""The machines and builds that measure."""
