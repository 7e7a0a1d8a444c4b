# shellcheck shell=bash
# Sourced after jdk.sh by the scripts that run a module's own main class.

# module_class_path ROOT MODULE: builds the module and its tests, and prints the class path that runs them.
module_class_path() {
  local target=$1/$2/target log=$1/target/build.log
  need_maven
  mkdir -p "$1/target"
  mvn -B -ntp -f "$1/pom.xml" -pl "$2" -am -DskipTests package \
    dependency:build-classpath -Dmdep.outputFile=target/classpath >"$log" 2>&1 || die "the build failed; see $log"
  echo "$target/classes:$target/test-classes:$(<"$target/classpath")"
}
