# Shared by the checks: a temporary folder, fresh clones of the last commit, and a Maven repository without Windlass.
set -euo pipefail

checks=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
work=$(mktemp -d)
servers=()

stop_servers() {
    local pid
    for pid in ${servers[@]+"${servers[@]}"}; do
        kill "$pid" 2>/dev/null || true
        wait "$pid" || true
    done
    servers=()
}
trap 'stop_servers; rm -rf "$work"' EXIT

step() { printf -- '-- %s\n' "$*"; }

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# expect TEXT COMMAND...: the command succeeds and prints the text.
expect() {
    local text=$1 output
    shift
    output=$(timeout 300 "$@" 2>&1 </dev/null) || fail "$* exited with $?:"$'\n'"$output"
    grep -qF -- "$text" <<<"$output" || fail "$* did not print '$text':"$'\n'"$output"
}

clone() { git -c advice.detachedHead=false clone -q "$checks/../.." "$1"; }

# Links all that the user's repository holds except dev/windlass: little is downloaded, no earlier install can
# make a check pass, and nothing of Windlass is left behind.
repository=$work/repository
mkdir -p "$repository/dev"
for group in ~/.m2/repository/* ~/.m2/repository/dev/*; do
    case $group in
        */repository/dev | */repository/dev/windlass) ;;
        *) [[ ! -d $group ]] || ln -s "$group" "$repository/${group#~/.m2/repository/}" ;;
    esac
done
export MAVEN_OPTS="${MAVEN_OPTS:-} -Dmaven.repo.local=$repository"
