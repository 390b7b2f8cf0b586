# shellcheck shell=bash
# Beside what tests/lab has: the programs of this folder, and a VM that waits to be attached to.
# shellcheck source=tests/lab/helpers.sh
source "$(dirname "${BASH_SOURCE[0]}")/../lab/helpers.sh"
unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
export CLASSPATH=$build/tests/heap/classes:$build/lib/minivm.jar
# The JDK's programs here are brief, and its optimising compiler would only take time.
brief=(-XX:+UseSerialGC -XX:TieredStopAtLevel=1)

stock() { "$MINIVM_JDK/bin/java" "${brief[@]}" "$@"; }

# Usage: start COMMAND... Waits until it says that it is ready, and sets `pid`. The rest of its output goes to `printed`.
start() {
  rm -f input printed
  mkfifo input
  "$@" <input >printed 2>&1 &
  pid=$!
  exec 3>input
  until grep -qs '^ready' printed; do
    kill -0 "$pid" || fail "$* has ended: $(cat printed)"
    sleep 0.05
  done
}

finish() {
  exec 3>&-
  wait "$pid" || fail "the program ended with $?: $(cat printed)"
}

# Usage: tool STATUS NAME ARGUMENT... Runs one of the JDK's, and leaves all of its output in `out`.
tool() {
  local status=0
  "$MINIVM_JDK/bin/$2" "${brief[@]/#/-J}" "${@:3}" >out 2>&1 3>&- || status=$?
  ((status == $1)) || fail "${*:2} ended with $status: $(cat out)"
}
