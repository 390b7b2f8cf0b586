# shellcheck shell=bash
# Shared by the other scripts: checks the host, and installs what is missing. Everything it says goes to stderr.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
readonly root

say() { printf 'minivm: %s\n' "$*" >&2; }

die() {
  say "$@"
  exit 1
}

check_host() {
  [[ $(uname -sm) == "Linux x86_64" ]] || die "only Linux on x86-64 is supported; this is $(uname -sm)"
}

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]; }

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    die "there is no sudo. Run this as root: $*"
  fi
}

# Installs those of the given Debian packages that are missing.
need_packages() {
  [[ -z ${MINIVM_NO_INSTALL:-} ]] || return 0
  local package missing=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release ||
    die "only Debian 12 is supported. Elsewhere, install the equivalents of these packages (Catch2 in version 2)" \
      "and set MINIVM_NO_INSTALL=1: ${missing[*]}"
  say "installing Debian packages: ${missing[*]}"
  # One unreachable repository fails the update, though the packages may come from another.
  as_root apt-get update -qq >&2 || say "apt-get update failed; trying with the lists at hand"
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Prints the folder of the first JDK 25 that it finds. An installed minivm looks like one, but has no stock java.
find_jdk() {
  local home
  for home in "${MINIVM_JDK:-}" "${JAVA_HOME:-}" /usr/lib/jvm/* "$root/.cache/jdk/lib/jvm"; do
    if [[ -x $home/bin/javac && ! -e $home/bin/minivm ]] && grep -qs '^JAVA_VERSION="25[."]' "$home/release"; then
      (cd "$home" && pwd)
      return
    fi
  done
  return 1
}

install_jdk() {
  local tool
  [[ -z ${MINIVM_NO_INSTALL:-} ]] || return 0
  for tool in openjdk-25-jdk-headless temurin-25-jdk; do
    if apt-cache show "$tool" 2>/dev/null | grep '^Filename:' >/dev/null; then
      need_packages "$tool"
      [[ $tool != openjdk* ]] || need_packages openjdk-25-source # lib/src.zip, which a test compiles
      return
    fi
  done
  for tool in micromamba mamba conda; do
    if command -v "$tool" >/dev/null; then
      say "installing JDK 25 from conda-forge into $root/.cache/jdk"
      "$tool" create -y -q -p "$root/.cache/jdk" --override-channels -c conda-forge 'openjdk=25' >&2
      return
    fi
  done
}

# Leaves the JDK's folder in MINIVM_JDK.
need_jdk() {
  find_jdk >/dev/null || install_jdk
  local found
  found=$(find_jdk) ||
    die "no JDK 25 found. Install one, such as Eclipse Temurin 25, and set MINIVM_JDK to its folder;" \
      "or put micromamba, mamba or conda on the PATH, and this script will fetch one"
  [[ -z ${MINIVM_JDK:-} || $MINIVM_JDK -ef $found ]] || say "MINIVM_JDK is not a JDK 25; using $found"
  export MINIVM_JDK=$found
}
