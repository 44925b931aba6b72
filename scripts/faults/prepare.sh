# shellcheck shell=bash disable=SC2034 # The variables are for the scripts that source this.
# Gives scripts/mutate and scripts/plant-faults their jars, and classes of their own that no Maven build can disturb.

bin=${JAVA_HOME:+$JAVA_HOME/bin/}
lib=$PWD/target/faults/lib
# These JVMs are short-lived, so the optimising compiler costs more than it saves.
quick=(-XX:TieredStopAtLevel=1 -XX:+UseSerialGC)
testing=(-ea -Djqwik.database= -Djqwik.reporting.onlyFailures=true -Djava.util.logging.config.file=/dev/null)

if [[ ! $lib/stamp -nt pom.xml || ! $lib/stamp -nt scripts/faults/pom.xml ]]; then
  rm -rf "$lib"
  mvn -B -q -Dquick -f scripts/faults/pom.xml \
    org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies -DoutputDirectory="$lib"
  : >"$lib/stamp"
fi
jars=$(printf '%s:' "$lib"/*.jar)
work=$(mktemp -d "$PWD/target/faults/run.XXXXXX")
trap 'rm -rf "$work"' EXIT

# compile FOLDER SOURCE...: compiles files, and the files in folders, into $work/FOLDER.
compile() {
  local into=$work/$1
  shift
  find "$@" -name '*.java' ! -name module-info.java -print0 |
    xargs -0 "${bin}javac" "${quick[@]/#/-J}" -g -proc:none -encoding UTF-8 -cp "$jars$work/main:$work/test" -d "$into"
}
