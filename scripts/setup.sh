# shellcheck shell=bash
# Shared by the other scripts: checks the host, and installs what is missing. Everything it says goes to stderr.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
readonly root
readonly conda_env=$root/.cache/env

# For a distribution that has no JDK 25. The variables are for a mirror.
readonly temurin_url=${MINIVM_JDK_URL:-https://github.com/adoptium/temurin25-binaries/releases/download/jdk-25.0.3%2B9/OpenJDK25U-jdk_x64_linux_hotspot_25.0.3_9.tar.gz}
readonly temurin_sha256=${MINIVM_JDK_SHA256:-69264a7a211bf5029830d07bc3370f879769d62ebc5b5488e90c9343a2da0e1f}

say() { printf 'minivm: %s\n' "$*" >&2; }

die() {
  say "$@"
  exit 1
}

check_host() {
  [[ $(uname -sm) == "Linux x86_64" ]] || die "only Linux on x86-64 is supported; this is $(uname -sm)"
}

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]; }

is_supported_system() { grep -qsxE '(VERSION|UBUNTU)_CODENAME=(bookworm|trixie|noble)' /etc/os-release; }

conda_tool() { command -v micromamba || command -v mamba || command -v conda; }

# Whether this checkout builds from conda-forge's packages.
uses_conda() { [[ -e $conda_env/environment.yml ]]; }

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    die "there is no sudo. Put micromamba, mamba or conda on the PATH to build without root, or run this as root: $*"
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

  is_supported_system ||
    die "only Debian 12, Debian 13 and Ubuntu 24.04 are supported. Elsewhere, put micromamba, mamba or conda on the PATH;" \
      "or install the equivalents of these packages and set MINIVM_NO_INSTALL=1: ${missing[*]}"
  say "installing packages: ${missing[*]}"
  {
    # Scripts that run side by side take turns, since apt would refuse the second.
    flock 9
    # One unreachable repository fails the update, though the packages may come from another.
    as_root apt-get update -qq || say "apt-get update failed; trying with the lists at hand"
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
  } >&2 9<"$root/scripts/setup.sh"
}

enter_conda_env() { export PATH=$conda_env/bin:$PATH CMAKE_PREFIX_PATH=$conda_env; }

# The copy of environment.yml marks an environment as whole and up to date.
need_conda_env() {
  if ! cmp -s "$root/environment.yml" "$conda_env/environment.yml"; then
    local tool packages
    tool=$(conda_tool) || die "put micromamba, mamba or conda on the PATH"
    mapfile -t packages < <(sed -n '/^dependencies:/,$s/^  - \([^ ]*\).*/\1/p' "$root/environment.yml")
    say "installing from conda-forge into $conda_env: ${packages[*]}"
    rm -rf "$conda_env" "$root"/build*/CMakeCache.txt
    "$tool" create -y -q -p "$conda_env" --override-channels -c conda-forge "${packages[@]}" >&2
    say "installing d3 3.5.17, which conda-forge lacks, from npm"
    PATH=$conda_env/bin:$PATH npm install --silent --ignore-scripts --no-audit --prefix "$conda_env/share" d3@3.5.17 >&2
    cp "$root/environment.yml" "$conda_env"
  fi
  enter_conda_env
}

# Installs the given packages with apt, or their like from conda-forge if apt cannot do it unaided.
need_toolchain() {
  local package
  if uses_conda || [[ -n ${MINIVM_CONDA:-} ]]; then
    need_conda_env
    return
  fi
  if [[ -z ${MINIVM_NO_INSTALL:-} ]] && conda_tool >/dev/null &&
    ! { is_supported_system && { ((EUID == 0)) || sudo -n true 2>/dev/null; }; }; then
    for package in "$@"; do
      is_installed "$package" && continue
      need_conda_env
      return
    done
  fi
  need_packages "$@"
}

# A compiler may take a gigabyte, and by default there is one for each processor and two more.
limit_parallel_jobs() {
  local kib limit group jobs
  kib=$(awk '/^MemAvailable:/ { print $2 }' /proc/meminfo)
  group=/sys/fs/cgroup$(sed -n 's/^0:://p' /proc/self/cgroup)
  while [[ $group == /sys/fs/cgroup* ]]; do
    limit=$(cat "$group/memory.max" 2>/dev/null || true)
    if [[ $limit == +([0-9]) ]] && ((limit / 1024 < kib)); then kib=$((limit / 1024)); fi
    group=${group%/*}
  done
  jobs=$((kib / 1200000))
  ((jobs >= $(nproc) + 2)) || export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$((jobs > 1 ? jobs : 1))}
}

# Prints the folder of the first JDK 25 that it finds. An installed minivm looks like one, but has no stock java.
find_jdk() {
  local home
  for home in "${MINIVM_JDK:-}" "$conda_env/lib/jvm" "${JAVA_HOME:-}" /usr/lib/jvm/* "$root"/.cache/{temurin,jdk/lib/jvm}; do
    if [[ -x $home/bin/javac && ! -e $home/bin/minivm ]] && grep -qs '^JAVA_VERSION="25[."]' "$home/release"; then
      (cd "$home" && pwd)
      return
    fi
  done
  return 1
}

fetch_temurin() {
  local archive=$root/.cache/temurin.tar.gz partial=$root/.cache/temurin.partial
  command -v curl >/dev/null || need_packages curl ca-certificates
  say "installing Eclipse Temurin 25 into $root/.cache/temurin, from $temurin_url"
  rm -rf "$partial" "$root/.cache/temurin"
  mkdir -p "$partial"
  curl --fail --silent --show-error --location --output "$archive" "$temurin_url" ||
    die "could not download the JDK. Install a JDK 25 yourself, and set MINIVM_JDK to its folder"
  if [[ $(sha256sum <"$archive") != "$temurin_sha256 "* ]]; then
    rm "$archive"
    die "the download does not have the SHA-256 $temurin_sha256, so it was not installed"
  fi
  tar -xzf "$archive" --strip-components=1 --no-same-owner -C "$partial"
  rm "$archive"
  mv "$partial" "$root/.cache/temurin"
}

install_jdk() {
  local tool
  [[ -z ${MINIVM_NO_INSTALL:-} ]] || return 0
  for tool in openjdk-25-jdk-headless temurin-25-jdk; do
    if apt-cache show "$tool" 2>/dev/null | grep '^Filename:' >/dev/null; then
      need_packages "$tool"
      return
    fi
  done
  if tool=$(conda_tool); then
    say "installing JDK 25 from conda-forge into $root/.cache/jdk"
    "$tool" create -y -q -p "$root/.cache/jdk" --override-channels -c conda-forge 'openjdk=25' >&2
  else
    fetch_temurin
  fi
}

# Leaves the JDK's folder in MINIVM_JDK.
need_jdk() {
  find_jdk >/dev/null || install_jdk
  local found
  found=$(find_jdk) ||
    die "no JDK 25 found. Install one, such as Eclipse Temurin 25, and set MINIVM_JDK to its folder"
  [[ -z ${MINIVM_JDK:-} || $MINIVM_JDK -ef $found ]] || say "MINIVM_JDK is not a JDK 25; using $found"
  export MINIVM_JDK=$found
}

! uses_conda || enter_conda_env
