#!/usr/bin/env bash
# Checks what docs/clusters.md promises about Slurm, with that page's batch scripts, on a cluster of its own.
#
#   scripts/check-slurm.sh [CHECK...]
#
# It needs root, two CPUs, ip, curl, git, and Debian's slurmctld, slurmd and slurm-client. The login node and the nodes
# are namespaces with their own names, addresses and TMPDIR. Nothing outside can reach them, and they end with the script.
set -euo pipefail
source "$(dirname "$0")/toolchain.sh"
root=$PKBENCH_ROOT

say() { echo "check-slurm: $*" >&2; }
fail() { say "FAILED: $*"; exit 1; }

if (($$ != 1)); then
  for tool in slurmctld slurmd sbatch ip curl git; do command -v $tool >/dev/null || fail "$tool is not installed"; done
  "$root/run" --version >/dev/null
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  work=$work unshare --net --uts --mount --pid --mount-proc --kill-child bash "$0" "$@"
  exit
fi

# The last has another processor.
nodes=(n1 n2 n3 n4 odd)
api=http://127.0.0.1:8000/api/v1
small='algorithm: ec-elgamal, curve: toy-64, message_length: 2000, keygen: false'

# same WHAT FOUND EXPECTED
same() { [[ $2 == "$3" ]] || fail "$1: '$2' instead of '$3'"; }
# says FILE TEXT
says() { grep -qF -- "$2" "$1" || fail "$1 does not say '$2'"; }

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
json() { python -c "import json, sys; it = json.load(sys.stdin); print($1)"; }
# exported JOB EXPRESSION: with the job's experiment as `it`.
exported() { json 'json.dumps(it["experiments"][0])' <"result-$1.json" | json "$2"; }
# ranks JOB: for each case, where its ranks said that they ran.
ranks() { exported "$1" '*("+".join(r["host"] + str(r["cpus"]) for r in c["launch"]["ranks"]) for c in it["cases"])'; }
hosts() { ranks "$1" | sed 's/\[[^]]*]//g'; }
cores() { exported "$1" '*(c["cores_allowed"] for c in it["cases"])'; }
machine() { exported "$1" 'it["machine"]["id"]'; }

submit() { sbatch --parsable "$@"; }
state() { squeue --noheader --states=all --jobs="$1" --format=%T; }
is_under_way() { grep -qE '^Round ([2-9]|1[0-9])' "slurm-$1.out"; }
has_ended() { [[ $(state "$1") =~ ^(COMPLETED|FAILED|CANCELLED|TIMEOUT)$ ]]; }
# ends JOB STATE
ends() {
  eventually 240 has_ended "$1"
  same "job $1" "$(state "$1")" "$2"
}
# measure SPEC OPTION...: submits the page's first script.
measure() {
  echo "{$1}" >spec.yaml
  submit "${@:2}" measure.sbatch
}
# The page's script takes whole nodes, which no option of sbatch undoes.
sharing() { sed 's/ --exclusive//' measure.sbatch; }
on() { nsenter --target "${daemons[$1]}" --net --uts --mount "${@:2}"; }

request() { curl -fsS --noproxy '*' --header "Authorization: Bearer $token" "${@:2}" "$api$1"; }
enqueue() { request /experiments --header "Content-Type: application/yaml" --data "{$1}" | json 'it["id"]'; }
field() { request "/experiments/$1" | json "it['$2']"; }
has_rounds() { (($(field "$1" rounds_done) >= $2)); }

write_configuration() {
  local hardware
  hardware=$(slurmd -C | head -n 1 | cut -d ' ' -f 2-)
  cat <<END
ClusterName=lab
SlurmctldHost=login
SlurmUser=root
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/affinity
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
MailProg=/bin/true
StateSaveLocation=$work/slurm
SlurmctldPidFile=$work/slurm/login.pid
SlurmdPidFile=$work/slurm/%n.pid
SlurmdSpoolDir=$work/slurm/%n
NodeName=n[1-4],odd $hardware
PartitionName=alike Nodes=n[1-4] Default=YES
PartitionName=mixed Nodes=ALL
END
}

# start_node NAME ADDRESS
start_node() {
  ip link add "to-$1" master cluster up type veth peer name "of-$1"
  unshare --net --uts --mount bash -ec '
    hostname "$0"
    mount -t tmpfs local "$TMPDIR"
    [[ $0 != odd ]] || mount --bind slurm/cpuinfo /proc/cpuinfo
    touch "slurm/$0.apart"
    until ip link set "of-$0" up 2>/dev/null; do sleep 0.1; done
    ip link set lo up
    ip address add "$1/24" dev "of-$0"
    exec slurmd -D' "$1" "$2" &>"slurm/$1.log" &
  daemons[$1]=$!
  eventually 10 test -e "slurm/$1.apart"
  ip link set "of-$1" netns $!
}

all_idle() { [[ $(sinfo --noheader --partition=mixed --format='%D %t') == "${#nodes[@]} idle" ]]; }

start_cluster() {
  local node
  mkdir slurm
  hostname login
  printf '127.0.0.1 localhost\n10.0.0.100 login\n' >slurm/hosts
  for node in "${!nodes[@]}"; do echo "10.0.0.$((node + 1)) ${nodes[node]}"; done >>slurm/hosts
  mount --bind slurm/hosts /etc/hosts
  ip link set lo up
  ip link add cluster up type bridge
  ip address add 10.0.0.100/24 dev cluster
  sed -E 's/^(model name|CPU part)(\s*): .*/\1\2: Another/' /proc/cpuinfo >slurm/cpuinfo
  write_configuration >"$SLURM_CONF"
  slurmctld -D &>slurm/login.log &
  for node in "${!nodes[@]}"; do start_node "${nodes[node]}" "10.0.0.$((node + 1))"; done
  eventually 60 all_idle
}

# batch_script WORD: the one on the page that has it.
batch_script() {
  awk -v RS='```' -v word="$1" '/#SBATCH/ && index($0, word) { print substr($0, 4) }' "$root/docs/clusters.md"
}

# A repository whose MPI program prints its host, and has a second commit.
write_program() {
  local git=(git -C programs/source -c user.name=check -c user.email=check@localhost)
  mkdir -p programs/source
  printf '#!/bin/sh\necho "on $(uname -n)"\n' | install /dev/stdin programs/source/where
  "${git[@]}" init --quiet
  "${git[@]}" add where
  "${git[@]}" commit --quiet --message First
  for message in Second Third; do "${git[@]}" commit --quiet --allow-empty --message $message; done
  echo "{name: where, command: [./where], mpi: true, source: {git: source}}" >programs/where.yaml
}

check_sbatch() {
  local job other
  say "measuring in a batch job, and in another on other nodes"
  # Such a variable is meant for the user's own steps, and must not confine ours.
  job=$(SRUN_CPUS_PER_TASK=1 measure "$small, processes: 2, threads: [1, 2], rounds: 2" --nodelist='n[1-2]')
  eventually 60 on n1 sh -c 'test -e "$TMPDIR"/pkbench-*/postgres/postmaster.pid'
  ends "$job" COMPLETED
  same "hosts" "$(hosts "$job")" "n1 n1+n2 n1+n2"
  same "cores" "$(cores "$job")" "1 2 4"
  same "jobs" "$(exported "$job" 'it["slurm_jobs"]')" "[{'id': '$job', 'nodes': ['n1', 'n2'], 'first_round': 1}]"
  same "the machine" "$(exported "$job" 'it["machine"]["name"]')" "lab-2x$cpus"
  same "checks" "$(exported "$job" '{s["verified"] for c in it["cases"] for s in c["samples"]}')" "{True}"
  says "slurm-$job.out" "Slurm job $job on n1, n2"
  [[ ! -e $PKBENCH_DATA_DIR/postgres ]] || fail "the database was in the shared folder"
  same "what is left on the node" "$(on n1 find "$TMPDIR" -name 'pkbench-*')" ""

  other=$(measure "$small, processes: 2, rounds: 1" --nodelist='n[2-3]')
  ends "$other" COMPLETED
  same "hosts" "$(hosts "$other")" "n2 n2+n3"
  same "the machine of the same shape" "$(machine "$other")" "$(machine "$job")"

  other=$(measure "$small, processes: 2, rounds: 1" --nodes=1 --nodelist=n3)
  ends "$other" COMPLETED
  same "hosts" "$(hosts "$other")" "n3 n3+n3"
  [[ $(machine "$other") != "$(machine "$job")" ]] || fail "one node is the same machine as two"
}

check_salloc() {
  say "measuring from salloc's shell, with a spec on standard input and two CPUs a task"
  echo "{$small, processes: 2, threads: 2, rounds: 1}" |
    salloc --nodelist='n[2-3]' --ntasks=2 --cpus-per-task=2 pkbench measure - --export result-salloc.json &>salloc.out ||
    fail "$(<salloc.out)"
  same "hosts" "$(hosts salloc)" "n2 n2+n3"
  same "cores" "$(cores salloc)" "1 4"
  ! salloc --nodes=1 pkbench gate --algorithm where --calibrate &>salloc.out || fail "a gate ran on the login node"
  says salloc.out "not a node of Slurm job"
  rm -r "$PKBENCH_DATA_DIR/postgres"
}

check_shared_nodes() {
  local neighbour job theirs
  say "measuring beside another job, with more CPUs on one node than on the other"
  neighbour=$(submit --nodelist=n2 --ntasks=$((cpus - 1)) --wrap 'taskset -pc $$; sleep 600')
  eventually 30 grep -q affinity "slurm-$neighbour.out"
  echo "{$small, processes: 3, rounds: 1}" >spec.yaml
  job=$(sharing | submit --nodelist='n[1-2]' --ntasks=3)
  ends "$job" COMPLETED
  scancel "$neighbour"
  same "the machine" "$(exported "$job" 'it["machine"]["name"]')" "lab-1x2+1x1"
  same "hosts" "$(hosts "$job")" "n1 n1+n1+n2"
  theirs=$(python -c "from pkbench_worker.topology import cpu_list; print(cpu_list('$(sed -n 's/.*list: //p' "slurm-$neighbour.out")'))")
  same "CPUs of the neighbour's that a rank took" \
    "$(exported "$job" "$theirs & set(it['cases'][-1]['launch']['ranks'][-1]['cpus'])")" "set()"
}

check_additions() {
  local job
  say "running a plug-in and a program's checkout on both nodes"
  pkbench plugins add "$root/examples/plugins/gmp-sec.c" &>plugins.out || fail "$(<plugins.out)"
  job=$(measure "algorithm: rsa, key_bits: 512, implementation: gmp-sec, processes: 2, rounds: 1" --nodelist='n[1-2]')
  ends "$job" COMPLETED
  same "hosts" "$(hosts "$job")" "n1 n1+n2"
  job=$(measure "algorithm: where, processes: 2, rounds: 1" --nodelist='n[1-2]')
  ends "$job" COMPLETED
  same "output" "$(exported "$job" '[c["launch"]["stdout"].split()[1::2] for c in it["cases"]]')" "[['n1'], ['n1', 'n2']]"
}

check_mixed_nodes() {
  local job
  say "asking for nodes with different processors"
  job=$(measure "$small, rounds: 1" --partition=mixed --nodelist=n1,odd)
  ends "$job" FAILED
  says "slurm-$job.out" "odd has Another"
}

# is_partial JOB REASON: its file has at least one round, all of them whole, and says why there are no more.
is_partial() {
  local rounds
  rounds=$(exported "$1" 'it["rounds_done"]')
  ((rounds > 0)) || fail "job $1 wrote no round"
  same "the status" "$(exported "$1" 'it["status"], it["error"]')" "cancelled stopped after $rounds of 1000 rounds: $2"
  same "each case's error and rounds" \
    "$(exported "$1" '{(c["error"], len({s["round"] for s in c["samples"]})) for c in it["cases"]}')" "{(None, $rounds)}"
}

check_time_limit() {
  local job
  say "running into the time limit"
  job=$(measure "$small, processes: 2, rounds: 1000" --time=1)
  ends "$job" FAILED # Its own exit status, and not Slurm's TIMEOUT.
  is_partial "$job" "Slurm job $job was about to reach its time limit"
}

check_signals() {
  local job
  say "shortening the limit, so that Slurm refuses steps and then sends its signal"
  job=$(measure "$small, processes: 2, rounds: 1000")
  eventually 120 is_under_way "$job"
  scontrol update job="$job" TimeLimit=1
  ends "$job" TIMEOUT
  is_partial "$job" "the command was interrupted, or its job was ended"

  say "cancelling a job"
  job=$(measure "$small, processes: 2, rounds: 1000")
  eventually 120 is_under_way "$job"
  scancel "$job"
  ends "$job" CANCELLED
  is_partial "$job" "the command was interrupted, or its job was ended"
}

check_worker() {
  local job twin next long rounds short track
  say "serving a dashboard's queue"
  pkbench serve --no-worker --host 0.0.0.0 --workers-port 8001 &>serve.out &
  eventually 60 grep -q "is ready" serve.out
  token=$(pkbench token create check --role admin 2>/dev/null)
  job=$(submit --wrap "pkbench worker --until-idle")
  ends "$job" FAILED
  says "slurm-$job.out" "is in use on login"
  cp -r "$PKBENCH_DATA_DIR/join" .
  ends "$(submit worker.sbatch)" COMPLETED

  say "reaching the time limit in an experiment"
  long=$(enqueue "$small, processes: 2, rounds: 1000")
  job=$(submit --time=1 --nodelist='n[1-2]' worker.sbatch)
  eventually 60 has_rounds "$long" 1
  ends "$job" COMPLETED
  same "an interrupted experiment" "$(field "$long" status)" queued

  say "resuming it on other nodes"
  rounds=$(field "$long" rounds_done)
  next=$(submit --nodelist='n[3-4]' worker.sbatch)
  eventually 60 has_rounds "$long" $((rounds + 1))
  same "jobs" "$(request "/experiments/$long" | json '*(list(job.values()) for job in it["slurm_jobs"])')" \
    "['$job', ['n1', 'n2'], 1] ['$next', ['n3', 'n4'], $((rounds + 1))]"
  request "/experiments/$long/report.html" >report.html
  says report.html "Slurm job $job on n1, n2, and then in Slurm job $next on n3, n4, from round $((rounds + 1))"

  say "starting a second job of the same shape meanwhile"
  twin=$(submit --job-name=twin worker.sbatch)
  ends "$twin" COMPLETED
  says "slurm-$twin.out" "another of its workers is running"

  say "cancelling the job, and working off an experiment and a track in the next"
  scancel "$next"
  ends "$next" CANCELLED
  same "an interrupted experiment" "$(field "$long" status)" queued
  same "its errors" "$(request "/experiments/$long/results" | json '{row["error"] for row in it}')" "{None}"
  short=$(enqueue "$small, processes: 2, rounds: 1")
  track=$(request "/tracks?range=HEAD~2..HEAD" --data '{"algorithm": "where", "rounds": 1}' | json 'it["id"]')
  request "/experiments/$long/cancel" --request POST >/dev/null
  ends "$(submit worker.sbatch)" COMPLETED
  same "the experiment" "$(field "$short" status)" finished
  same "the track" "$(request "/commit-jobs/$track" | json 'it["exit_code"], len(it["steps"])')" "0 2"
  same "machines" "$(request /machines | json '*((one["name"], one["state"]) for one in it)')" "('lab-2x$cpus', 'offline')"
}

show_logs() { tail -n 20 $(ls -t ./*.out 2>/dev/null | head -n 2) slurm/login.log >&2; }

chmod 755 "$work"
cd "$work"
trap '(($? == 0)) || show_logs' EXIT
mkdir bin local
printf '#!/bin/sh\nexec python -P -m pkbench "$@"\n' | install /dev/stdin bin/pkbench
# The user's own settings and jobs may not change what is checked.
unset "${!PKBENCH_@}" "${!SLURM@}"
export PATH=$work/bin:$PATH SLURM_CONF=$work/slurm/slurm.conf TMPDIR=$work/local
export PKBENCH_DATA_DIR=$work/data PKBENCH_PROGRAMS_DIR=$work/programs PKBENCH_LOCK_FILE=$TMPDIR/lock
declare -A daemons

batch_script "pkbench measure" >measure.sbatch
batch_script "pkbench worker" >worker.sbatch
write_program
start_cluster
cpus=$(sinfo --noheader --format=%c)
(($#)) || set -- sbatch salloc shared_nodes additions mixed_nodes time_limit signals worker
for check; do "check_$check"; done
say "all checks passed"
