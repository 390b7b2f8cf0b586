# shellcheck shell=bash
# Each test takes the build folder, and runs in an empty folder whose name has a space.
set -euo pipefail
export LC_ALL=C.UTF-8

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=$(cd "${1:-$here/../../build}" && pwd)
export project=${here%/tests/lab} benchmarks=$build/share/minivm/benchmarks.jar PATH=$build/bin:$PATH

scratch=$(mktemp -d -t 'minivm lab.XXXXXX')
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  printf 'FAILED at line %s: %s\n' "${BASH_LINENO[-2]}" "$*" >&2
  exit 1
}

# Usage: lab STATUS ARGUMENT... Leaves standard output in `out`, and standard error in `err`.
lab() {
  local status=0
  minivm-lab "${@:2}" >out 2>err || status=$?
  ((status == $1)) || fail "minivm-lab ${*:2} ended with $status: $(cat out err)"
}

# Usage: has FILE TEXT
has() { grep -qF -- "$2" "$1" || fail "$1 lacks '$2': $(head -c 3000 "$1")"; }

# Usage: refused TEXT ARGUMENT...
refused() {
  lab 2 "${@:2}"
  has err "$1"
}

# Usage: holds JQ_CONDITION [FILE...]. With several files, the condition sees an array.
holds() {
  local slurp=()
  (($# <= 2)) || slurp=(--slurp)
  (($# > 1)) || set -- "$1" out
  jq -e "${slurp[@]}" "$@" >/dev/null || fail "$1 does not hold for: $(head -c 3000 "${@:2}")"
}

# Usage: same_cycles LOG, with its summary and its trace's in `out`. One that ends as the VM exits may be only in the trace.
same_cycles() {
  local or_one_more=
  if grep -q Aborted "$1"; then or_one_more='or (map(.minor_cycles + .major_cycles) | .[1] == .[0] + 1)'; fi
  holds "(map([.minor_cycles, .major_cycles, .causes]) | .[0] == .[1]) $or_one_more"
}

# Usage: page_data PAGE. Leaves what it draws in `out`.
page_data() { sed -n 's/^<script type="application.json" id="data">\(.*\)<.script>$/\1/p' "$1" >out; }

# Usage: run_in_page SCRIPT PAGE [CHROMIUM_FLAG...]. Leaves in `out` what the script puts in an <output>, in base 64.
run_in_page() {
  local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync "--user-data-dir=$scratch/profile" --virtual-time-budget=5000 "${@:3}")
  ((EUID != 0)) || flags+=(--no-sandbox)
  { cat "$2" && echo "<script>$(cat "$1")</script>"; } >tested.html
  chromium "${flags[@]}" --dump-dom "file://$scratch/tested.html" 2>err | sed -n 's/.*<output>\([^<]*\)<.output>.*/\1/p' | base64 -d >out
  [[ -s out ]] || fail "$2 did not finish: $(tail -n 5 err)"
}
