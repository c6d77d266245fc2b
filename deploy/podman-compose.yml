# Add this for podman-compose, under which a server's dependency must still be running when a later service starts.
x-after-secrets: &after-secrets
  depends_on:
    secrets: { condition: service_healthy }

services:
  secrets:
    command: [sh, -c, "make-secrets && exec sleep infinity"]
    restart: unless-stopped
    healthcheck:
      # The last one that it writes.
      test: [CMD, test, -e, /secrets/redis.conf]
      interval: 10s
  postgres: *after-secrets
  redis: *after-secrets
