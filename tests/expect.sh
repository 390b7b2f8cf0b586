# shellcheck shell=bash
# What the tests of whole command lines share. They start in an empty folder, and set `vm` to the command to run.
set -uo pipefail
export LC_ALL=C.UTF-8
unset CLASSPATH JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS

vm=$1
scratch=$(mktemp -d)
failures=0
trap 'rm -rf "$scratch"; exit $((failures > 0))' EXIT
cd "$scratch" || failures=1

fail() {
  printf 'FAILED: %s\n' "$*"
  failures=$((failures + 1))
}

# Works from now on in a copy of a folder of classes, under a name with a space.
enter_classes() {
  cp -r "$1" 'my classes'
  cd 'my classes' || failures=1
}

# expect STATUS STDOUT STDERR ARGUMENT...: the outputs are patterns, as in `case`.
expect() {
  local status=$1 out_pattern=$2 err_pattern=$3 out err actual
  shift 3
  out=$(timeout -s KILL 300 "$vm" "$@" 2>"$scratch/stderr" </dev/null)
  actual=$?
  err=$(<"$scratch/stderr")
  # shellcheck disable=SC2053
  [[ $actual == "$status" && $out == $out_pattern && $err == $err_pattern ]] ||
    fail "${*@Q}"$'\n'"  status $actual, expected $status"$'\n'"  stdout: $out"$'\n'"  stderr: $err"
}
