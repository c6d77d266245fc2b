# Debian's PostgreSQL and Redis in place of the stock images, to check the Compose file where those cannot be pulled.
# They follow the stock images only as far as docker-compose.yml uses them.
ARG BASE_IMAGE=debian:trixie-slim

FROM ${BASE_IMAGE} AS redis
RUN apt-get update && apt-get install -y --no-install-recommends redis-server

FROM ${BASE_IMAGE} AS postgres
RUN apt-get update && apt-get install -y --no-install-recommends postgresql && pg_dropcluster 17 main
ENV PATH=/usr/lib/postgresql/17/bin:$PATH PGDATA=/var/lib/postgresql/17/docker LANG=C.UTF-8
COPY --chmod=755 start-postgres /usr/local/bin/
STOPSIGNAL SIGINT
CMD ["start-postgres"]
