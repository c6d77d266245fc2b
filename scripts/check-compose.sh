#!/usr/bin/env bash
# Builds the images, and checks what docs/compose.md promises on a stack of its own, which it then removes.
#
#   scripts/check-compose.sh
#   COMPOSE="podman-compose -f docker-compose.yml -f deploy/podman-compose.yml" ENGINE=podman scripts/check-compose.sh
#
# It needs curl, git and python3. The variables of docs/compose.md choose the images.
set -euo pipefail
cd "$(dirname "$0")/.."

read -ra compose <<<"${COMPOSE:-docker compose}"
# Naming a second file would otherwise drop the first.
[[ ${compose[*]} == *" -f "* ]] || compose+=(-f docker-compose.yml)
engine=${ENGINE:-docker}
project=pkbench-check
services=(postgres redis backend worker)
remote=$project-remote

say() { echo "check-compose: $*" >&2; }
fail() { say "FAILED: $*"; exit 1; }
quietly() { "$@" >"$work/log" 2>&1 || { tail -n 40 "$work/log" >&2; fail "$*"; }; }
# same WHAT FOUND EXPECTED
same() { [[ $2 == "$3" ]] || fail "$1: '$2' instead of '$3'"; }

# eventually SECONDS COMMAND...
eventually() {
  local deadline=$((SECONDS + $1))
  shift
  until "$@" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || fail "this never succeeded: $*"
    sleep 0.5
  done
}

# json EXPRESSION: evaluates it with standard input as `it`.
json() { python3 -c "import json, sys; it = json.load(sys.stdin); print($1)"; }

compose() { "${compose[@]}" --project-name $project --env-file "$work/env" "$@"; }
# containers [SERVICE]: the running ones.
containers() {
  "$engine" ps --quiet --filter label=com.docker.compose.project=$project \
    ${1:+--filter "label=com.docker.compose.service=$1"}
}

# health CONTAINER [PLACE]: runs its health check's command, there or in another container.
health() {
  local test
  mapfile -t test < <("$engine" inspect "$1" | json '*it[0]["Config"]["Healthcheck"]["Test"], sep="\n"')
  if [[ ${test[0]} == CMD ]]; then test=("${test[@]:1}"); else test=(sh -c "${test[*]:1}"); fi
  "$engine" exec "${2:-$1}" "${test[@]}"
}

# Podman leaves health checks to systemd, and where that is not running, a start would wait for ever.
run_podman_health_checks() {
  while sleep 1; do
    for container in $(containers); do podman healthcheck run "$container" >/dev/null 2>&1 || true; done
  done
}

up() {
  local pump= service container
  [[ $engine != podman ]] || { run_podman_health_checks & pump=$!; }
  compose up --detach --scale worker=2 >"$work/log" 2>&1 || local failed=1
  [[ -z $pump ]] || kill $pump
  [[ -z ${failed:-} ]] || fail "the stack did not start: $(tail -n 40 "$work/log")"
  eventually 90 curl -fsS "$api/ready"
  for service in "${services[@]}"; do
    [[ $(containers "$service") ]] || fail "$service is not running"
    for container in $(containers "$service"); do eventually 90 health "$container"; done
  done
}

# podman-compose forgets --scale, so the engine itself stops and removes the workers.
stop_workers() { containers worker | xargs --no-run-if-empty "$engine" stop; }
down() { stop_workers | xargs --no-run-if-empty "$engine" rm && compose down "$@"; }

request() { curl -fsS --header "Authorization: Bearer $token" "${@:2}" "$api$1"; }
submit() { request /experiments --header "Content-Type: application/json" --data "$1" | json 'it["id"]'; }
field() { request "/experiments/$1" | json "it['$2']"; }
has_ended() { [[ $(field "$1" status) =~ ^(finished|failed|cancelled)$ ]]; }
is_under_way() { (($(field "$1" rounds_done) > 0)); }
is_offered() { [[ $(request /catalogue) == *"\"$1\""* ]]; }
is_up() { [[ $(request /machines | json "any(one['online'] for one in it if one['name'] == '$1')") == True ]]; }
waits_for_host() { [[ $(field "$1" waiting) == *"'reason': 'host'"* ]]; }
finishes() {
  eventually 180 has_ended "$1"
  same "the experiment, with the error $(field "$1" error)," "$(field "$1" status)" finished
}

hybrid='{"algorithm": "ec-elgamal", "curve": "P-256", "processes": [1, 2], "threads": [1, 2], "rounds": 3}'

check_confinement() {
  local container published
  say "checking users, init and ports"
  for container in $(containers); do
    [[ $("$engine" exec "$container" stat -c %u /proc/1) =~ ^[1-9] ]] || fail "$container runs as root"
    [[ $("$engine" exec "$container" cat /proc/1/comm) == *init ]] || fail "$container has no init"
  done
  published=$(for container in $(containers); do "$engine" port "$container"; done)
  same "published ports" "$published" "8000/tcp -> 127.0.0.1:$port"
}

check_access() {
  local file container secrets=("$token")
  say "checking that the API, PostgreSQL and Redis refuse strangers"
  same "a request without a token" "$(curl -s -o /dev/null -w '%{http_code}' "$api/experiments")" 401
  [[ $(compose exec -T redis redis-cli ping 2>&1) == *NOAUTH* ]] || fail "Redis needs no password"
  [[ $(compose exec -T -e PGPASSWORD=pkbench postgres psql --host=postgres -c "" 2>&1) == *"authentication failed"* ]] ||
    fail "PostgreSQL takes a guessed password"

  for file in postgres_password redis_password; do secrets+=("$(compose exec -T backend cat /secrets/$file)"); done
  for container in $(containers); do "$engine" logs "$container"; "$engine" inspect "$container"; done >"$work/seen" 2>&1
  grep -q "docker compose exec backend pkbench token create" "$work/seen" || fail "the log does not say how to get in"
  ! grep -qFf <(printf '%s\n' "${secrets[@]}") "$work/seen" || fail "a log or a container's settings hold a secret"
}

check_experiment() {
  local cases='*sorted({(row["processes"], row["threads"]) for row in it if row["verified"] and row["median_ns"]})'
  say "running an experiment on ranks and threads"
  [[ $(curl -fsS "http://127.0.0.1:$port/") == */assets/*.js* ]] || fail "there is no dashboard"
  kept=$(submit "$hybrid")
  finishes "$kept"
  same "verified cases" "$(request "/experiments/$kept/results" | json "$cases")" "(1, 1) (1, 2) (2, 1) (2, 2)"
}

check_time_limit() {
  local preview
  say "checking that the time limit reaches the server"
  preview=$(request /experiments/preview --data "$hybrid")
  same "an admin's time limit" "$(json 'round(it["time_limit_s"])' <<<"$preview")" "$PKBENCH_ADMIN_TIME_LIMIT_SECONDS"
}

check_lock() {
  local workers id holder
  say "holding the lock in one worker's container"
  mapfile -t workers < <(containers worker)
  same "workers" ${#workers[@]} 2
  "$engine" exec "${workers[0]}" sh -c 'flock "$PKBENCH_LOCK_FILE" sh -c "touch held; while [ -e held ]; do sleep 0.2; done"' &
  holder=$!
  eventually 30 "$engine" exec "${workers[0]}" test -e held
  same "the other worker's attempt at the lock" \
    "$("$engine" exec "${workers[1]}" sh -c 'flock --nonblock --conflict-exit-code 9 "$PKBENCH_LOCK_FILE" true; echo $?')" 9
  id=$(submit '{"algorithm": "ec-multiply", "message_length": 16, "rounds": 1}')
  eventually 30 waits_for_host "$id"
  "$engine" exec "${workers[0]}" rm held
  wait $holder
  finishes "$id"
}

check_program() {
  say "running a mounted program at a revision"
  finishes "$(submit '{"algorithm": "mounted", "rounds": 1}')"
}

check_plugin() {
  local id
  say "building a plug-in in one worker's container"
  quietly "$engine" exec "$(containers worker | head -n 1)" pkbench plugins add /programs/gmp-sec.c
  eventually 30 is_offered gmp-sec
  id=$(submit '{"algorithm": "rsa", "key_bits": 512, "implementation": "gmp-sec", "message_length": 8, "rounds": 1}')
  finishes "$id"
  same "the plug-in's results" \
    "$(request "/experiments/$id/results" | json 'all(row["verified"] and row["plugin_digest"] for row in it)')" True
}

check_hand_back() {
  local id
  say "stopping the workers in the middle of an experiment"
  id=$(submit "${hybrid/3\}/10\}}")
  eventually 60 is_under_way "$id"
  quietly stop_workers
  same "an interrupted experiment" "$(field "$id" status)" queued
  up
  finishes "$id"
}

check_data() {
  local samples
  samples=$(request "/experiments/$kept/samples.csv")
  say "taking the stack down and up"
  quietly down
  up
  same "samples after down and up" "$(request "/experiments/$kept/samples.csv")" "$samples"
  [[ $("$engine" exec "$(containers worker | tail -n 1)" pkbench plugins) == *"gmp-sec: GMP"* ]] ||
    fail "the plug-in did not outlive its container"

  say "restoring a backup into a stack that has lost its volumes"
  compose exec -T postgres pg_dump -Fc >"$work/dump"
  quietly down --volumes
  up
  ! request /experiments 2>/dev/null || fail "the token outlived the volumes"
  quietly stop_workers
  quietly compose stop backend
  quietly compose exec -T postgres dropdb --force pkbench
  quietly compose exec -T postgres pg_restore --create --exit-on-error --dbname postgres <"$work/dump"
  up
  same "samples after a restore" "$(request "/experiments/$kept/samples.csv")" "$samples"
  finishes "$(submit "$hybrid")"
}

# on_host_network ARGUMENTS...: runs a container that is no part of the stack, and so has only the published ports.
on_host_network() { "$engine" run --rm --init --network host "$@"; }

check_remote_worker() {
  local answer id published
  say "opening the stack to a worker outside it"
  ! compose exec -T backend test -e /secrets/join &>/dev/null || fail "there is a join folder that nobody asked for"
  quietly down
  compose+=(-f deploy/remote-workers.yml)
  up
  published=$(for service in postgres redis; do "$engine" port "$(containers $service)"; done | xargs)
  same "the servers' ports" "$published" \
    "5432/tcp -> 127.0.0.1:$PKBENCH_POSTGRES_PORT 6379/tcp -> 127.0.0.1:$PKBENCH_REDIS_PORT"
  answer=$(on_host_network "${PKBENCH_REDIS_IMAGE:-redis:8}" redis-cli -p "$PKBENCH_REDIS_PORT" ping 2>&1) || true
  [[ $answer == *NOAUTH* ]] || fail "Redis's published port answers a stranger with: $answer"
  answer=$(on_host_network --env PGPASSWORD=pkbench "${PKBENCH_POSTGRES_IMAGE:-postgres:18}" \
    psql "postgresql://pkbench@127.0.0.1:$PKBENCH_POSTGRES_PORT" -c "" 2>&1) || true
  [[ $answer == *"authentication failed"* ]] || fail "PostgreSQL's published port answers a guess with: $answer"

  compose exec -T backend tar -cC /secrets join | tar -xoC "$work"
  # For the container's user. The folder above it keeps others out.
  chmod a+rx "$work/join"
  quietly on_host_network --detach --name $remote --volume "$work/join:/join:ro" \
    --env PKBENCH_SECRETS_DIR=/join --env PKBENCH_MACHINE_NAME=remote $project pkbench worker
  eventually 90 is_up remote
  id=$(submit '{"algorithm": "ec-multiply", "message_length": 16, "rounds": 1, "machine": "remote"}')
  finishes "$id"
  # It would also have found the experiment without a call, so Redis is tried by itself.
  quietly "$engine" exec $remote python -c \
    'import redis; redis.Redis.from_url(open("/join/pkbench_broker_url").read().strip()).ping()'
  quietly "$engine" stop $remote
}

check_health_can_fail() {
  local backend
  say "checking that the health checks notice an absence"
  backend=$(containers backend)
  ! health "$(containers worker | head -n 1)" "$backend" &>/dev/null || fail "a worker is healthy where none runs"
  quietly compose exec -T redis sh -c 'redis-cli -a "$(cat /secrets/redis_password)" config set requirepass another'
  ! health "$(containers redis)" &>/dev/null || fail "Redis is healthy although it refuses its password"
  quietly "$engine" stop "$(containers postgres)"
  ! health "$backend" &>/dev/null || fail "the backend is healthy without its database"
}

# A repository that belongs to another user than the worker's, and needs no compiler.
write_program() {
  mkdir -p "$1/source"
  printf '#!/bin/sh\necho answer 42\n' >"$1/source/program"
  chmod +x "$1/source/program"
  git -C "$1/source" init --quiet
  git -C "$1/source" add program
  git -C "$1/source" -c user.name=check -c user.email=check@localhost commit --quiet --message "Answer"
  echo "{name: mounted, command: [./program], source: {git: source}, check: {pattern: 'answer (\d+)'}}" >"$1/mounted.yaml"
  chmod -R a+rX "$1"
}

clean_up() {
  local status=$?
  ((status == 0)) || compose logs --tail 15 >&2 || true
  "$engine" rm --force $remote >/dev/null 2>&1 || true
  down --volumes >/dev/null 2>&1 || true
  rm -rf "$work"
}

work=$(mktemp -d)
read -r port PKBENCH_POSTGRES_PORT PKBENCH_REDIS_PORT < <(python3 -c 'import socket
print(*(one.getsockname()[1] for one in [socket.create_server(("127.0.0.1", 0)) for _ in range(3)]))')
api=http://127.0.0.1:$port/api/v1
write_program "$work/programs"
install -m 644 examples/plugins/gmp-sec.c "$work/programs"
# Neither the user's .env nor their shell may change what is checked.
touch "$work/env"
unset PKBENCH_PUBLIC_URL PKBENCH_PUBLIC_READ PKBENCH_LOG_LEVEL PKBENCH_WAITING_LIMIT
export PKBENCH_PORT=$port PKBENCH_PROGRAMS_DIR=$work/programs PKBENCH_EXTRA_PACKAGES="gcc libc6-dev libgmp-dev"
export PKBENCH_WORKERS_ADDRESS=127.0.0.1 PKBENCH_POSTGRES_PORT PKBENCH_REDIS_PORT PKBENCH_ADMIN_TIME_LIMIT_SECONDS=3600
trap clean_up EXIT

say "building the images"
quietly compose build
say "starting the stack"
up
token=$(compose exec -T backend pkbench token create check --role admin 2>"$work/log") || fail "$(<"$work/log")"
grep -qF "http://127.0.0.1:$port/" "$work/log" || fail "the sign-in link is not for the published port"

check_confinement
check_experiment
check_time_limit
check_lock
check_program
check_plugin
check_access
check_hand_back
check_data
check_remote_worker
check_health_can_fail
say "all checks passed"
