# One image for the migration, the backend and the worker. Any Debian 13 image will do as the base.
ARG BASE_IMAGE=debian:trixie-slim

FROM ${BASE_IMAGE} AS dashboard
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates nodejs npm
WORKDIR /app/frontend
COPY frontend/package.json frontend/package-lock.json frontend/.npmrc ./
RUN npm ci --no-audit --no-fund
COPY frontend ./
RUN npm run build

FROM ${BASE_IMAGE} AS programs
RUN apt-get update && apt-get install -y --no-install-recommends \
    ca-certificates cmake g++ ninja-build pkg-config python3-venv \
    libgmp-dev libopenmpi-dev libsecp256k1-dev libsodium-dev libssl-dev nlohmann-json3-dev
COPY requirements/runtime.txt /tmp/
RUN python3 -m venv /opt/venv && /opt/venv/bin/pip install --no-cache-dir --requirement /tmp/runtime.txt
COPY native /app/native
RUN cmake -S /app/native -B /tmp/native -G Ninja -DCMAKE_BUILD_TYPE=Release \
    && cmake --build /tmp/native && cmake --install /tmp/native --prefix /app/build/native

FROM ${BASE_IMAGE}
RUN apt-get update && apt-get install -y --no-install-recommends \
    python3 openmpi-bin libgmp10 libgomp1 libsecp256k1-2 libsodium23 \
    && rm -rf /var/lib/apt/lists/* && useradd --create-home pkbench
COPY --from=programs /opt/venv /opt/venv
COPY --from=programs /app/build/native /app/build/native
COPY --from=dashboard /app/build/ui /app/build/ui
COPY backend /app/backend
COPY worker /app/worker
COPY migrations /app/migrations
ENV PYTHONPATH=/app/backend:/app/worker PYTHONUNBUFFERED=1
USER pkbench
ENTRYPOINT ["/opt/venv/bin/python", "-P", "-m", "pkbench"]
