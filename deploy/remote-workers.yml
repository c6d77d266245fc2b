# Add this to open PostgreSQL and Redis, with their passwords, to workers on other hosts. docs/compose.md explains it.
services:
  secrets:
    environment:
      WORKERS_ADDRESS: ${PKBENCH_WORKERS_ADDRESS:?set it to the IP address by which other hosts reach this one}
      POSTGRES_PORT: ${PKBENCH_POSTGRES_PORT:-8001}
      REDIS_PORT: ${PKBENCH_REDIS_PORT:-8002}
  postgres:
    ports:
      - ${PKBENCH_WORKERS_ADDRESS}:${PKBENCH_POSTGRES_PORT:-8001}:5432
  redis:
    ports:
      - ${PKBENCH_WORKERS_ADDRESS}:${PKBENCH_REDIS_PORT:-8002}:6379
