# One image for every pkbench service. Any Debian 13 image will do as the base.
ARG BASE_IMAGE=debian:trixie-slim

FROM ${BASE_IMAGE} AS runtime
# git checks out revisions of registered programs, whose mounted repositories belong to another user.
# patchelf ties an added plug-in to its libraries. The peers' libraries are for a build that could not link them in.
RUN apt-get update && apt-get install -y --no-install-recommends \
    ca-certificates curl git libgmp10 libgomp1 openmpi-bin openssl patchelf python3 \
    '^libsecp256k1-[0-9]+$' '^libsodium[0-9]+$' \
    && rm -rf /var/lib/apt/lists/* && git config --system safe.directory '*'

FROM runtime AS build
RUN apt-get update && apt-get install -y --no-install-recommends \
    ccache cmake g++ ninja-build nodejs npm python3-venv \
    libgmp-dev libopenmpi-dev libsecp256k1-dev libsodium-dev libssl-dev nlohmann-json3-dev
COPY requirements/runtime.txt /tmp/
RUN python3 -m venv /opt/pkbench && /opt/pkbench/bin/pip install --no-cache-dir --requirement /tmp/runtime.txt
COPY . /src
RUN --mount=type=cache,target=/root/.cache \
    CMAKE_CXX_COMPILER_LAUNCHER=ccache SKBUILD_BUILD_DIR=build/wheel npm_config_cache=/root/.cache/npm \
    /opt/pkbench/bin/pip install --no-deps /src && /opt/pkbench/bin/pip check

FROM runtime
# What registered programs and plug-ins need in order to build or run, such as "gcc libc6-dev libopenmpi-dev make".
ARG EXTRA_PACKAGES=
RUN [ -z "$EXTRA_PACKAGES" ] || { apt-get update && apt-get install -y --no-install-recommends $EXTRA_PACKAGES \
    && rm -rf /var/lib/apt/lists/*; }
# A new volume takes the owner of the folder that it is mounted on.
RUN useradd --create-home --user-group --uid 10001 pkbench && install -d -o pkbench -g pkbench /secrets /lock /plugins
COPY --from=build /opt/pkbench /opt/pkbench
# A clone that was made under umask 077 lets only its owner run it.
COPY --chmod=755 deploy/make-secrets /usr/local/bin/
ENV PATH=/opt/pkbench/bin:$PATH PYTHONUNBUFFERED=1
USER pkbench
WORKDIR /home/pkbench
CMD ["pkbench", "--help"]
