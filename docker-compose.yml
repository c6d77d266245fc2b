# `docker compose up` serves the dashboard at http://127.0.0.1:8000. Only that port is published, and only on loopback.
name: pkbench

x-pkbench: &pkbench
  build: .
  image: pkbench
  init: true
  environment:
    PKBENCH_DATABASE_URL: postgresql://pkbench:${POSTGRES_PASSWORD:-pkbench}@postgres/pkbench
    PKBENCH_BROKER_URL: redis://redis
    # A container's host name changes whenever it is made anew; a machine's name must not.
    PKBENCH_MACHINE_NAME: ${PKBENCH_MACHINE_NAME:-compose}

x-after-migration: &after-migration
  restart: unless-stopped
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

services:
  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: pkbench
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-pkbench}
    volumes:
      - database:/var/lib/postgresql
    healthcheck:
      # Over TCP, because the server that sets up a new database listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=pkbench]
      interval: 5s
      retries: 20

  redis:
    image: redis:8
    restart: unless-stopped
    # Nothing to save: waiting jobs are published again from PostgreSQL.
    command: [redis-server, --save, "", --maxmemory-policy, noeviction]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
      retries: 20

  migrate:
    <<: *pkbench
    command: [migrate]
    depends_on:
      postgres: { condition: service_healthy }

  backend:
    <<: [*pkbench, *after-migration]
    command: [serve, --host, 0.0.0.0, --no-worker]
    ports:
      - 127.0.0.1:${PKBENCH_PORT:-8000}:8000

  worker:
    <<: [*pkbench, *after-migration]
    command: [worker]
    # Each MPI rank takes up to 16 MB.
    shm_size: 1gb

volumes:
  database:
