#!/usr/bin/env bash
# Checks Weald on a machine with a real GPU, in under ten minutes. It needs neither Go nor the source:
# `make gpu-kit` fills bin/gpu-kit, and this script runs from a copy of that folder.
# The peers are built on the spot, with make and nvcc or g++.
#
# Usage: ./check-gpu.sh [arithmetic] [watchdog] [tests] [full] [targets] [auto] [threads] [sizes] [cpu]
# The default is all of them, in that order: what would give a wrong result or reset a card comes before speed.
#
# It fails if a test or a command does, if digests differ, or if time runs out. Speeds are printed
# beside their targets. ROWS=20000 rehearses it on small jobs, and then a software driver will do.
set -uo pipefail
cd "$(dirname "$0")" || exit

all=(arithmetic watchdog tests full targets auto threads sizes cpu)
rows=${ROWS:-1000000}
large=$((10 * rows))
deadline=580
failures=()

heading() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS"; }
fail() { failures+=("$1"); }

# run SECONDS COMMAND... shows a command and runs it for at most so long.
run() {
	local limit=$(($1 < deadline - SECONDS ? $1 : deadline - SECONDS))
	shift
	echo "\$ $*"
	if ((limit <= 0)); then
		fail "no time was left for $*"
	else
		timeout --foreground --kill-after 5 "$limit" "$@" 2>&1 || fail "$* (status $?)"
	fi
}

# briefly is run, but shows only the main lines of a command that succeeds.
briefly() {
	local before=${#failures[@]}
	run "$@" >"$scratch/log"
	if ((${#failures[@]} > before)); then cat "$scratch/log"; else grep -E '^\$|Running on|a second|Digest' "$scratch/log"; fi
}

check_arithmetic() {
	heading "Quotients, roots, and rules that drivers have got wrong"
	run 60 ./gpu.test -test.v -test.run 'Arithmetic|ReadOnly|AColumn'
	run 30 ./pitfalls.test
}

check_watchdog() {
	heading "What a submission may hold, and a device's limits"
	run 60 ./gpu.test -test.v -test.run 'Measured|SlowDevice|Limits|DoesWithout|Lost'
	heading "All pairs of many stems in one pass must not reset the card"
	run 120 ./weald bench even --radius 10000 --n $((rows / 11)) --backend gpu
}

check_full() {
	heading "A run whose GPU is full goes on on the CPU"
	run 60 ./run.test -test.v -test.run GivesOut
	heading "Auto gives the card a trial, and bench keeps it warm"
	run 30 ./gpu.test -test.run OnlyACard
}

check_tests() {
	heading "Tests and digests on each card"
	local software=(-test.skip '/vulkan/(llvmpipe|SwiftShader)') # they would take most of the time
	[[ ${ROWS:-} ]] && software=()
	for suite in engine randomrules woodland lsystem stand topology zoi; do
		run 120 "./$suite.test" -test.run /vulkan "${software[@]}"
	done
	run 60 ./engine.test -test.run AcrossBands -bands "${software[@]}"
}

check_targets() {
	heading "Against a CUDA cell list: even and dense must reach 0.6x, and mixed 9x"
	if command -v nvcc >/dev/null; then
		run 60 make -sB bin/peers/celllist-cuda
		run 90 ./compare -only '(even|dense|mixed)/celllist-cuda' -rounds 3 -n "$rows"
	else
		echo "Left out: there is no nvcc."
	fi
	# A card that is mostly idle lowers its clock after a few seconds, so each case gets a process of its own.
	heading "Each case on the GPU"
	for name in even dense clumped nci mixed leaves crowns; do
		run 20 ./weald bench "$name" --n "$rows" --backend gpu
	done
	heading "At most 1.06 ms on an H100"
	run 20 ./weald bench even --radius 4.75 --n "$rows" --backend gpu
	heading "At least 1,000 M plant-steps a second on an H100"
	run 60 ./weald profile --set plants="$large" --steps 20 --backend gpu
}

# race FLAG... runs woodland on each back end, to show whether auto took the faster.
race() {
	local backend digests=() TIMEFORMAT='%R s in all'
	for backend in auto cpu gpu; do
		time briefly 60 ./weald run "$@" --backend "$backend" --out "$scratch/run"
		digests+=("$(grep -oE 'Digest [0-9a-f]+' "$scratch/log")")
		rm -rf "$scratch/run"
	done
	[[ ${digests[0]} && ${digests[0]} == "${digests[1]}" && ${digests[0]} == "${digests[2]}" ]] || fail "digests differ for weald run $*"
}

check_auto() {
	heading "What auto chooses"
	race ${ROWS:+--set plants="$rows" --steps 5}
	race --set plants="$large" --steps 20
}

check_threads() {
	heading "Threads: 2 must be 1.8 times as fast as 1, and 16 should be 13 times"
	for threads in 1 2 16; do
		run 20 ./weald bench even --n "$rows" --backend cpu --threads "$threads"
		briefly 30 ./weald profile --set plants="$rows" --backend cpu --threads "$threads"
	done
}

check_sizes() {
	heading "Where the GPU overtakes, within two minutes"
	run 120 ./weald bench ${ROWS:+--n "$rows"} --report weald-bench.html
}

check_cpu() {
	heading "The CPU against a C++ cell list: it must reach 1.3x"
	if command -v g++ >/dev/null; then
		run 30 make -sB bin/peers/celllist
		run 60 ./compare -only '(even|dense|clumped)/celllist$' -rounds 3 -n "$rows"
	else
		echo "Left out: there is no g++."
	fi
}

for part; do
	[[ " ${all[*]} " == *" $part "* ]] || { echo "There is no check called $part. Choose from: ${all[*]}" >&2; exit 2; }
done
[[ -x weald ]] || { echo "Run make gpu-kit, and then bin/gpu-kit/check-gpu.sh." >&2; exit 2; }

heading "Hardware"
devices=$(./weald devices) || exit
echo "$devices"
if [[ -z ${ROWS:-} ]] && ! grep -v 'not a GPU' <<<"$devices" | grep -q -- '--backend gpu'; then
	echo "There is no usable GPU, and a software driver's times would say nothing of one." >&2
	exit 2
fi

export WEALD_REQUIRE_VULKAN=1
scratch=$(mktemp -d) || exit
trap 'rm -rf "$scratch"' EXIT
for part in ${*:-${all[*]}}; do "check_$part"; done

heading "Done, with ${#failures[@]} failures"
for failure in "${failures[@]}"; do echo "FAILED: $failure"; done
((${#failures[@]} == 0))
