# shellcheck shell=bash
# Sourced after jdk.sh: unpacks Debian packages into a cache, without root or any change to the system.

readonly SUITE=trixie
readonly KEYRING=/usr/share/keyrings/debian-archive-keyring.gpg
cache=$(realpath -m "${WEFT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/weft}/emulators")

find_mirror() {
  command -v apt-get >/dev/null || die "fetching the emulators needs apt-get, as on Debian or Ubuntu"
  [[ -r $KEYRING ]] || die "fetching the emulators needs $KEYRING; install debian-archive-keyring"
  # shellcheck disable=SC2016 # apt expands $(REPO_URI) itself
  mirror=${WEFT_DEBIAN_MIRROR:-$(apt-get indextargets --no-release-info --format '$(REPO_URI)' |
    sed -n '\|/debian/\?$|p' | sed -n 1p)}
  [[ -n $mirror ]] || die "apt knows no Debian mirror; set WEFT_DEBIAN_MIRROR to one"
}

# private_apt STATE ARCH ARGS...: apt-get on a state of its own, in which nothing is installed.
private_apt() {
  local state=$1 arch=$2 sources=()
  shift 2
  [[ -n ${own_sources:-} ]] || sources=(-o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=/dev/null)
  apt-get -qq "${sources[@]}" \
    -o Dir::State="$state" -o Dir::State::status=/dev/null -o Dir::Cache="$state" \
    -o APT::Architecture="$arch" -o APT::Architectures="$arch" -o Acquire::Languages=none -o Acquire::Retries=3 \
    -o APT::Sandbox::User="$(id -un)" -o Debug::NoLocking=1 "$@" >&2
}

# unpack NAME ARCH alone|with-dependencies PACKAGE...: the folder NAME appears only once it is complete.
# With own_sources set, the packages are the system's release's, and so run on its C library.
unpack() {
  local root=$cache/$1 arch=$2 extent=$3 state=$cache/partial deb link
  shift 3
  [[ -d $root ]] && return
  [[ -n ${own_sources:-} ]] || find_mirror
  echo "weft: fetching $* for $arch" >&2
  rm -rf "$state"
  mkdir -p "$state"/{lists/partial,archives/partial,root}
  [[ -n ${own_sources:-} ]] || echo "deb [arch=$arch signed-by=$KEYRING] $mirror $SUITE main" >"$state/sources.list"
  private_apt "$state" "$arch" update
  if [[ $extent == alone ]]; then
    (cd "$state/archives" && private_apt "$state" "$arch" download "$@")
  else
    private_apt "$state" "$arch" install --yes --download-only --no-install-recommends "$@"
  fi
  for deb in "$state"/archives/*.deb; do
    dpkg-deb --extract "$deb" "$state/root"
  done
  [[ -e $state/root/lib ]] || ln -s usr/lib "$state/root/lib"
  # The JDK reaches its configuration through absolute links, which must not lead to the host's.
  find "$state/root" -type l -lname '/*' | while read -r link; do
    ln -sfnr "$state/root$(readlink "$link")" "$link"
  done
  mv "$state/root" "$root"
  rm -rf "$state"
}

lock_cache() {
  command -v dpkg >/dev/null || die "fetching the emulators needs dpkg, as on Debian or Ubuntu"
  mkdir -p "$cache"
  exec 9>"$cache/lock"
  flock 9
}
