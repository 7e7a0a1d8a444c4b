# shellcheck shell=bash
# Sourced by the other scripts: finds a JDK 25 and exports it as JAVA_HOME.

die() {
  echo "weft: $*" >&2
  exit 1
}

is_jdk_25() {
  [[ -x $1/bin/java ]] && grep -qsE '^JAVA_VERSION="25[."]' "$1/release"
}

find_jdk() {
  local on_path candidate
  if [[ -n ${WEFT_JAVA_HOME:-} ]]; then
    is_jdk_25 "$WEFT_JAVA_HOME" || die "WEFT_JAVA_HOME=$WEFT_JAVA_HOME is not a JDK 25; point it at one, or unset it"
    export JAVA_HOME=$WEFT_JAVA_HOME
    return
  fi
  on_path=$(readlink -f "$(command -v java)" || true)
  for candidate in "${JAVA_HOME:-}" "${on_path%/bin/java}" /usr/lib/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* /Library/Java/JavaVirtualMachines/*/Contents/Home; do
    if is_jdk_25 "$candidate"; then
      export JAVA_HOME=$candidate
      return
    fi
  done
  die "found no JDK 25; install one (Temurin 25, or your system's openjdk-25-jdk) and set JAVA_HOME to it"
}

need_maven() {
  command -v mvn >/dev/null || die "building needs Maven 3.8 or later, and mvn is not on the PATH"
}

# A JVM that was built without JVMCI rejects Weft's options before Weft can say anything.
check_jvm() {
  local modules
  modules=$(grep -s '^MODULES=' "$JAVA_HOME/release" || true)
  if [[ -n $modules && ($modules != *jdk.internal.vm.ci* || $modules != *java.instrument*) ]]; then
    die "$JAVA_HOME lacks the module jdk.internal.vm.ci or java.instrument; use a full JDK 25, such as Temurin's"
  fi
}
