# shellcheck shell=bash
# What the launcher's tests share. Each takes VM CLASSES JDK, and works in an empty folder whose name has a space.
set -uo pipefail
export LC_ALL=C.UTF-8
unset CLASSPATH

vm=$1
scratch=$(mktemp -d)
failures=0
trap 'rm -rf "$scratch"; exit $((failures > 0))' EXIT
cp -r "$2" "$scratch/my classes"
cd "$scratch/my classes" || failures=1

# expect STATUS STDOUT STDERR ARGUMENT...: the outputs are patterns, as in `case`.
expect() {
  local status=$1 out_pattern=$2 err_pattern=$3 out err actual
  shift 3
  out=$("$vm" "$@" 2>"$scratch/stderr" </dev/null)
  actual=$?
  err=$(<"$scratch/stderr")
  # shellcheck disable=SC2053
  [[ $actual == "$status" && $out == $out_pattern && $err == $err_pattern ]] && return
  printf 'FAILED: %s\n  status %s, expected %s\n  stdout: %s\n  stderr: %s\n' "${*@Q}" "$actual" "$status" "$out" "$err"
  failures=$((failures + 1))
}
