#!/usr/bin/env bash
#SBATCH --job-name=weft-accept
#SBATCH --nodes=@nodes@
#SBATCH --time=@minutes@
#SBATCH --exclusive
#SBATCH --no-kill
# shellcheck disable=SC1003,SC1110,SC1111,SC1112,SC2016,SC2054,SC2088,SC2191 # names are only text
#
# Written by "weft accept --plan". It runs pairs of nodes in rounds, and leaves their logs in a new
# folder under the working one. It takes these from the environment:
#   OSU     the folder of osu_latency, osu_bw and osu_bibw, if they are not on the PATH
#   RAILS   with several rails, a setting for each that confines MPI to it, in the platform's order:
#           RAILS='UCX_NET_DEVICES=mlx5_0:1 UCX_NET_DEVICES=mlx5_1:1'
#   HOSTS   a file of Slurm's names for the platform's nodes, one to a line, in the platform's order
#   ROUNDS  the rounds to run, such as '1 2 3', if not all
#   LIMIT   the seconds after which a run is given up
set -u

nodes=@nodes@
rails=@rails@
rounds=@rounds@
bonded=@bonded@
fixed_routes=@fixed_routes@
limit=${LIMIT:-@limit@}
# Without "arbitrary", rank 0, which sends, would go to whichever host is first in Slurm's order.
launcher=(srun -n 2 -m arbitrary --cpu-bind=cores --kill-on-bad-exit)
benchmarks=(@benchmarks@)
sizes=(@sizes@)
platform=(@platform@)
hosts=(@hosts@)

refuse() {
  printf 'weft-accept: %s\n' "$1" >&2
  exit 2
}

# With %XX for each byte that is not safe in a file's name.
encoded() {
  local LC_ALL=C at byte
  for ((at = 0; at < ${#1}; at++)); do
    byte=${1:at:1}
    if [[ $byte == [A-Za-z0-9._-] ]]; then printf %s "$byte"; else printf %%%02X "'$byte"; fi
  done
}

find_hosts() {
  local listing host node absent=()
  local -A is_allocated=()
  [[ -n ${SLURM_JOB_NODELIST:-} ]] || refuse "there is no allocation; submit this with sbatch"
  listing=$(scontrol show hostnames "$SLURM_JOB_NODELIST") || refuse "scontrol cannot list the hosts"
  while read -r host; do [[ -z $host ]] || is_allocated[$host]=1; done <<<"$listing"
  if [[ -n ${HOSTS:-} ]]; then
    [[ -r $HOSTS ]] || refuse "cannot read HOSTS, $HOSTS"
    mapfile -t hosts < <(awk '{ sub(/\r$/, "") } NF && !seen[$1]++ { print $1 }' <"$HOSTS")
  elif ((${#hosts[@]} == 0)); then
    mapfile -t hosts <<<"$listing"
  fi
  ((${#hosts[@]} == nodes)) ||
    refuse "the plan is for $nodes nodes, but there are ${#hosts[@]} hosts; plan again with --set nodes.count=${#hosts[@]}, or name all $nodes in HOSTS"
  for node in "${!hosts[@]}"; do
    host=${hosts[node]}
    codes[node]=$(encoded "$host")
    # Two names must fit in a file's. The log's first line has them whole.
    stems[node]=${codes[node]}
    ((${#stems[node]} <= 100)) || stems[node]=${codes[node]:0:90}-$node
    allocated[node]=${is_allocated[$host]:-}
    [[ -n ${allocated[node]} ]] || absent+=("$host")
  done
  ((nodes - ${#absent[@]} >= 2)) ||
    refuse "the platform's nodes, such as ${absent[0]}, are not in the allocation; give Slurm's names for them in HOSTS"
  ((${#absent[@]} == 0)) || printf 'Not in the allocation, and so not tested: %s\n' "${absent[*]}"
}

check_settings() {
  local word
  [[ $limit =~ ^[1-9][0-9]*$ ]] || refuse "LIMIT is a whole number of seconds"
  for word in "${benchmarks[@]}"; do
    command -v "${OSU:+$OSU/}$word" >/dev/null || refuse "cannot find $word; set OSU to its folder"
  done
  read -ra rail_settings <<<"${RAILS:-}"
  ((${#rail_settings[@]} == rails || (rails == 1 && ${#rail_settings[@]} == 0))) ||
    refuse "RAILS needs a setting for each of $rails rails; see the top of this script"
  for word in "${!rail_settings[@]}"; do
    [[ ${rail_settings[word]} == [A-Za-z_]*=* ]] || refuse "each word of RAILS is like UCX_NET_DEVICES=mlx5_0:1"
  done
  read -ra chosen <<<"${ROUNDS:-$(seq -s ' ' "$rounds")}"
  for word in "${chosen[@]}"; do
    if [[ ! $word =~ ^[1-9][0-9]*$ ]] || ((word > rounds)); then refuse "ROUNDS are from 1 to $rounds"; fi
  done
  mapfile -t chosen < <(printf '%s\n' "${chosen[@]}" | sort -nu)
}

# The functions below work on the pair in $round, $rail, $from and $to.

name_log() {
  printf -v log '%s/r%03d+%s+%s+%s.log' "$run" "$round" "$1" "${stems[from]}" "${stems[to]}"
}

# A log that stays as this leaves it is that of a run that never started.
start_logs() {
  local benchmark
  for benchmark in "${benchmarks[@]}"; do
    name_log "$benchmark"
    printf '# weft pair: round=%d benchmark=%s from=%s to=%s from_node=%d to_node=%d rail=%s\n' \
      "$round" "$benchmark" "${codes[from]}" "${codes[to]}" "$from" "$to" "${bonded:-$rail}" >"$log" ||
      refuse "cannot write $log"
  done
}

run_pair() {
  local at status
  [[ -n ${allocated[from]} && -n ${allocated[to]} ]] || return 0
  ((${#rail_settings[@]} == 0)) || export "${rail_settings[rail]?}"
  for at in "${!benchmarks[@]}"; do
    name_log "${benchmarks[at]}"
    timeout -k 10 "$limit" "${launcher[@]}" --nodelist="${hosts[from]},${hosts[to]}" \
      "${OSU:+$OSU/}${benchmarks[at]}" -m "${sizes[at]}" </dev/null >>"$log" 2>&1
    status=$?
    ((status == 0)) || printf '\n# weft failed: exit status %d\n' "$status" >>"$log"
    # A pair that hangs once would only hang again.
    ((status != 124 && status != 137)) || break
  done
}

# Prints the pairs between switches that streamed a fifth slower than the round's best.
slow_pairs() {
  local benchmark
  for benchmark in osu_bw osu_bibw; do
    while read -r round rail turn from to; do
      name_log "$benchmark"
      while read -r size figure _; do
        [[ $size != "${sizes[-1]#*:}" ]] || echo "$round $rail $turn $from $to $figure"
      done <"$log"
    done < <(pairs_of "$1") |
      awk '{ line[NR] = $1 " " $2 " " $3 " " $4 " " $5; far[NR] = $3; rate[NR] = $6 + 0; if (rate[NR] > best) best = rate[NR] }
           END { for (n = 1; n <= NR; n++) if (far[n] > 0 && rate[n] < 0.8 * best) print line[n] }'
  done | sort -u | sort -k3,3n
}

# The real tables may put two pairs of a round on one cable. So slow pairs run again in turns, one
# to a switch, and the first attempt is kept under another name.
run_slow_pairs_apart() {
  local slow last=0 benchmark
  slow=$(slow_pairs "$1")
  [[ -n $slow ]] || return 0
  while read -r round rail turn from to; do
    ((turn == last)) || wait
    last=$turn
    for benchmark in "${benchmarks[@]}"; do
      name_log "$benchmark"
      mv "$log" "${log%.log}.first-try"
    done
    start_logs
    run_pair &
  done <<<"$slow"
  wait
}

main() {
  local each
  check_settings
  find_hosts
  run=$(mktemp -d "$PWD/run-${SLURM_JOB_ID:-0}-XXXXXX") || refuse "cannot make a folder in $PWD"
  chmod '=rwx' "$run"
  printf 'The logs go to %s\n' "$run"
  for each in "${chosen[@]}"; do
    while read -r round rail turn from to; do start_logs; done < <(pairs_of "$each")
  done
  if timeout -k 10 "$limit" iblinkinfo </dev/null >"$run/iblinkinfo.failed" 2>"$run/iblinkinfo.errors" &&
    grep -q '==>' "$run/iblinkinfo.failed"; then
    mv "$run/iblinkinfo.failed" "$run/iblinkinfo.txt"
  else
    echo "iblinkinfo did not run. On InfiniBand, have root save its output there as iblinkinfo.txt."
  fi
  for each in "${chosen[@]}"; do
    echo "Round $each of $rounds"
    while read -r round rail turn from to; do run_pair & done < <(pairs_of "$each")
    wait
    [[ -z $fixed_routes ]] || run_slow_pairs_apart "$each"
  done
  echo "Now run:"
  printf 'weft accept'
  printf ' %q' "$run" "${platform[@]}"
  echo
}

# The round, the rail, the turn if it must run again, the sending node and the receiving one.
pairs_of() {
  grep "^$1 " <<'END'
@pairs@
END
}

main
