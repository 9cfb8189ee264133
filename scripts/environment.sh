# Sourced by the other scripts. `environment [extras]` makes .venv, brings it up to date, and puts it on the PATH.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

find_python() {
    for python in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11 python}; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    echo "Tilehall needs Python 3.11 or later. Install it, or name it in PYTHON." >&2
    return 1
}

environment() {
    local extras=${1:-} venv="$root/.venv" python wanted
    if ! "$venv/bin/python" -c 'import pip' 2>/dev/null; then
        python=$(find_python)
        "$python" -m venv --clear "$venv"
    fi
    # The folder's name is in the sum because an editable install breaks when its checkout moves.
    wanted=$(echo "$root" | cat - "$root/pyproject.toml" "$root/constraints.txt" | cksum)
    if [ "$(cat "$venv/installed$extras" 2>/dev/null)" != "$wanted" ]; then
        echo "Installing Tilehall into $venv ..." >&2
        (cd "$root" && "$venv/bin/python" -m pip install --quiet --constraint constraints.txt --editable ".$extras")
        echo "$wanted" | tee "$venv/installed" > "$venv/installed$extras"
    fi
    export PATH="$venv/bin:$PATH"
}
