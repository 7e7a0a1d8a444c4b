# shellcheck shell=bash
# Sourced by bin/weft: reads the options that a JVM would get, and names those that HotSpot allows beside no agent.

# Sets jvm_options to those of `java ARGS...`, from the environment and from argument files too, in the order in which
# they override each other. An option and its separate value become one word, and a -jar becomes the class path.
read_jvm_options() {
  local word words
  jvm_options=()
  split_words "${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-}"
  set -- "${words[@]}" "$@"
  while (($#)); do
    word=$1
    shift
    case $word in
      @*)
        # A pipe can be read only once, and that is for the JVM to do.
        [[ -f ${word#@} && -r ${word#@} ]] || continue
        split_words "$(sed -E 's/\r$//; s/(^|[[:space:]])#.*//; s/(^|[[:space:]])@/\1/g' "${word#@}")"
        set -- "${words[@]}" "$@"
        ;;
      -jar) jvm_options+=("--class-path=${1:-}") && break ;;
      -m | --module | --module=*) break ;;
      -cp | -classpath | --class-path) jvm_options+=("--class-path=${1:-}") && shift $(($# > 0)) ;;
      -p | --module-path) jvm_options+=("--module-path=${1:-}") && shift $(($# > 0)) ;;
      --add-modules | --add-opens | --add-exports | --add-reads | --patch-module | --limit-modules | \
        --upgrade-module-path | --enable-native-access | --source)
        jvm_options+=("$word=${1:-}") && shift $(($# > 0))
        ;;
      -*) jvm_options+=("$word") ;;
      *) break ;;
    esac
  done
  split_words "${_JAVA_OPTIONS:-}"
  jvm_options+=("${words[@]}")
}

# Sets words. As in a JVM's variables, quotes group and nothing is expanded.
split_words() {
  local word
  words=()
  if [[ $1 == *[\"\']* ]]; then
    while IFS= read -r -d '' word; do words+=("$word"); done < <(xargs -r printf '%s\0' <<<"${1//\\/\\\\}" 2>/dev/null)
  else
    read -r -d '' -a words <<<"$1" || true
  fi
}

# Sets value to what follows the prefix in the last option that has it, and fails if there is none.
find_option() {
  local option status=1
  for option in "${jvm_options[@]}"; do
    [[ $option != "$1"* ]] || { value=${option#"$1"} && status=0; }
  done
  return $status
}

# The two tests below succeed if they find a conflict, and then set conflict to its cause and remedy.

# A cache holds the list of modules that were added in training, and HotSpot takes it only with the same list.
aot_cache_conflict() {
  local value
  if find_option -XX:AOTMode= && [[ $value != auto && $value != on ]]; then return 1; fi
  find_option -XX:AOTCache= && [[ -f $value && -r $value ]] || return 1
  if LC_ALL=C grep -qaE 'java\.instrument,([[:alnum:]._]+,)*jdk\.internal\.vm\.ci' "$value"; then return 1; fi
  conflict="the AOT cache $value was trained without Weft's flag, and HotSpot rejects it because an agent adds modules;"
  conflict+=" train it again with \`weft java -XX:AOTCacheOutput=$value ...\`"
}

# Only a JVM can tell what a loader inherits, so one is started with just the loader and the agent options that are
# given. Sets doubt if that JVM fails for another reason.
class_loader_conflict() {
  local value option output needed=() method=appendToClassPathForInstrumentation
  find_option -Djava.system.class.loader= || return 1
  for option in "${jvm_options[@]}"; do
    case $option in
      -Dweft.*) ;;
      -D* | --class-path=* | --module-path=* | --add-* | --enable-preview | -Xbootclasspath/a:*) needed+=("$option") ;;
    esac
  done
  output=$(env -u JAVA_TOOL_OPTIONS -u JDK_JAVA_OPTIONS -u _JAVA_OPTIONS "$JAVA_HOME/bin/java" "$@" -Xlog:disable \
    -XX:-CreateCoredumpOnCrash "${needed[@]}" -version 2>&1 </dev/null) && return 1
  if [[ $output != *$method* ]]; then
    # shellcheck disable=SC2034 # bin/weft prints it
    doubt="$value was not tried, as it does not start from CLASSPATH; any agent needs it to have \`void $method(String jar)\`"
    return 1
  fi
  conflict="the system class loader $value cannot load any agent, since it lacks \`void $method(String jar)\`;"
  conflict+=" add that method, and have it add the jar to the loader's path"
}

# Weft's own JVMs run none of the application, so they must not need its loader, nor read or overwrite its archives.
drop_application_options() {
  local variable word words kept
  for variable in JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS; do
    split_words "${!variable:-}"
    kept=()
    for word in "${words[@]}"; do
      case $word in
        -Djava.system.class.loader=* | -XX:AOT[CM]* | -XX:SharedArchiveFile=* | -XX:ArchiveClassesAtExit=* | \
          -XX:+AutoCreateSharedArchive | -XX:+RecordDynamicDumpInfo) ;;
        *\"*) kept+=("'$word'") ;;
        *[[:space:]\']*) kept+=("\"$word\"") ;;
        *) kept+=("$word") ;;
      esac
    done
    ((${#kept[@]} == ${#words[@]})) || export "$variable=${kept[*]}"
  done
}
