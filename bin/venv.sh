# Sourced by the scripts beside it, with $root set. Makes .venv on first use, and again when the lock file changes.

venv=$root/.venv

fail() {
    printf '%s\n' "$@" >&2
    exit 2
}

# onnxruntime has no wheel for Python 3.15.
find_python() {
    for name in python3 python3.14 python3.13 python3.12 python3.11 python; do
        if "$name" -c 'import sys, ensurepip; sys.exit(not (3, 11) <= sys.version_info < (3, 15))' 2>/dev/null; then
            echo "$name"
            return
        fi
    done
}

require_wheels() {
    case "$(uname -sm) $(ldd --version 2>&1)" in
    "Darwin x86_64"* | *musl*)
        fail "ghost-es needs packages that are not built for Intel Macs or for musl, as in Alpine." \
            "Use an Arm Mac, or a Linux with glibc, such as a Debian container."
        ;;
    esac
}

create_venv() {
    require_wheels
    python=$(find_python)
    if [ -n "$python" ]; then
        "$python" -m venv --clear "$venv"
    elif command -v uv >/dev/null 2>&1; then
        uv venv --quiet --clear --seed --python '>=3.11,<3.15' "$venv"
    else
        fail "ghost-es needs Python 3.11 to 3.14 with its venv module, or uv, and found neither." \
            "  Debian, Ubuntu:  sudo apt install python3 python3-venv" \
            "  macOS:           brew install python@3.14" \
            "  anywhere:        https://docs.astral.sh/uv/getting-started/installation/"
    fi
}

# usage: install NAME, where requirements/NAME.txt is a lock file. Fails if pip does.
install() {
    lock=$root/requirements/$1.txt
    wanted="$root $(cat "$lock" "$root/pyproject.toml" | cksum)"
    [ -x "$venv/bin/python" ] && [ "$(cat "$venv/$1.installed" 2>/dev/null)" = "$wanted" ] && return
    "$venv/bin/python" -c 'import pip' 2>/dev/null || create_venv ||
        fail "Could not create $venv. Check that the folder is writable and the disk has room, then run this again."
    echo "Installing the $1 packages into $venv (first use only)..." >&2
    if ! (cd "$root" && "$venv/bin/python" -m pip install --disable-pip-version-check --no-compile --no-deps \
        --requirement "$lock" --editable .) >"$venv/$1.log" 2>&1 </dev/null; then
        tail -n 3 "$venv/$1.log" >&2
        return 1
    fi
    # So that a tick starts quickly even where Python is told to write no bytecode of its own.
    (cd "$root" && "$venv/bin/python" -m compileall -q ghost_es ghost_local ghost_es/projections/ \
        "$venv"/lib/*/site-packages/msgspec "$venv"/lib/*/site-packages/typing_extensions.py) >>"$venv/$1.log" 2>&1 || true
    echo "$wanted" >"$venv/$1.installed"
}

require() {
    install "$1" || fail "The install failed; $venv/$1.log has the details." \
        "Check the network and the free disk space, then run this again."
}
