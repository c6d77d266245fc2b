# `docker compose up` serves the dashboard at http://127.0.0.1:8000. docs/compose.md explains the variables.
name: pkbench

x-settings: &settings
  PKBENCH_SECRETS_DIR: /secrets
  PKBENCH_COMMAND: docker compose exec backend pkbench
  PKBENCH_LOG_LEVEL: ${PKBENCH_LOG_LEVEL:-info}

x-confined: &confined
  init: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges]

x-pkbench: &pkbench
  <<: *confined
  image: ${COMPOSE_PROJECT_NAME:-pkbench}
  pull_policy: never

x-lasting: &lasting
  restart: unless-stopped
  # Time for a worker to hand its job back, and for PostgreSQL to write its buffers.
  stop_grace_period: 30s

x-after-migration: &after-migration
  migrate: { condition: service_completed_successfully }
  redis: { condition: service_healthy }

services:
  secrets:
    <<: *pkbench
    # Every other service waits for this one, so it builds the image for all.
    build:
      context: .
      args:
        BASE_IMAGE: ${PKBENCH_BASE_IMAGE:-debian:trixie-slim}
        EXTRA_PACKAGES: ${PKBENCH_EXTRA_PACKAGES:-}
    command: [make-secrets]
    volumes:
      - secrets:/secrets

  postgres:
    <<: [*confined, *lasting]
    image: ${PKBENCH_POSTGRES_IMAGE:-postgres:18}
    user: postgres
    environment:
      POSTGRES_USER: pkbench
      POSTGRES_PASSWORD_FILE: /secrets/postgres_password
      PGUSER: pkbench
    volumes:
      - database:/var/lib/postgresql
      - secrets:/secrets:ro
    shm_size: 256mb
    depends_on:
      secrets: { condition: service_completed_successfully }
    healthcheck:
      # Over TCP, because the server that sets up a new database listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1]
      interval: 10s
      start_period: 1m

  redis:
    <<: [*confined, *lasting]
    image: ${PKBENCH_REDIS_IMAGE:-redis:8}
    user: redis
    # Nothing to save: PostgreSQL holds the line of jobs.
    command: [redis-server, /secrets/redis.conf, --save, "", --maxmemory-policy, noeviction]
    volumes:
      - secrets:/secrets:ro
    depends_on:
      secrets: { condition: service_completed_successfully }
    healthcheck:
      # redis-cli exits 0 even when it is refused.
      test: [CMD-SHELL, "REDISCLI_AUTH=`cat /secrets/redis_password` redis-cli ping | grep -q PONG"]
      interval: 10s
      start_period: 1m

  migrate:
    <<: *pkbench
    command: [pkbench, migrate]
    environment: *settings
    volumes:
      - secrets:/secrets:ro
    depends_on:
      postgres: { condition: service_healthy }

  backend:
    <<: [*pkbench, *lasting]
    command: [pkbench, serve, --host, 0.0.0.0, --no-worker]
    environment:
      <<: *settings
      PKBENCH_ALLOWED_HOSTS: ${PKBENCH_ALLOWED_HOSTS:-}
      PKBENCH_PUBLIC_URL: ${PKBENCH_PUBLIC_URL:-http://127.0.0.1:${PKBENCH_PORT:-8000}}
      PKBENCH_PUBLIC_READ: ${PKBENCH_PUBLIC_READ:-}
      PKBENCH_WAITING_LIMIT: ${PKBENCH_WAITING_LIMIT:-}
      PKBENCH_SUBMIT_TIME_LIMIT_SECONDS: ${PKBENCH_SUBMIT_TIME_LIMIT_SECONDS:-}
      PKBENCH_ADMIN_TIME_LIMIT_SECONDS: ${PKBENCH_ADMIN_TIME_LIMIT_SECONDS:-}
    ports:
      - 127.0.0.1:${PKBENCH_PORT:-8000}:8000
    volumes:
      - secrets:/secrets:ro
    depends_on: *after-migration
    healthcheck:
      test: [CMD, curl, --fail, --silent, --show-error, --noproxy, "*", "http://127.0.0.1:8000/api/v1/ready"]
      interval: 10s
      start_period: 1m

  worker:
    <<: [*pkbench, *lasting]
    command: [pkbench, worker]
    environment:
      <<: *settings
      # A container's host name changes whenever it is made anew; a machine's name must not.
      PKBENCH_MACHINE_NAME: ${PKBENCH_MACHINE_NAME:-compose}
      PKBENCH_LOCK_FILE: /lock/pkbench.lock
      PKBENCH_PROGRAMS_DIR: /programs
      PKBENCH_PLUGINS_DIR: /plugins
    volumes:
      - secrets:/secrets:ro
      - ${PKBENCH_LOCK_DIR:-lock}:/lock
      - ${PKBENCH_PROGRAMS_DIR:-programs}:/programs:ro
      - plugins:/plugins
    cpuset: ${PKBENCH_CPUSET:-}
    # Each MPI rank takes up to 16 MB.
    shm_size: 1gb
    depends_on: *after-migration
    healthcheck:
      test: [CMD, pkbench, worker, --check]
      # Seldom, since it runs on the cores that are being measured.
      interval: 1m
      start_period: 1m

volumes:
  database:
  secrets:
  lock:
  programs:
  plugins:
