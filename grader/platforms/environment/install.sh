#!/usr/bin/env bash
# Usage: install.sh WHEEL FOLDER
# Makes FOLDER a Python environment that holds the wheel, on Ubuntu or Debian. The three lists
# beside this script give the version of Python, its packages and the system's packages.
set -euo pipefail

wheel=$(realpath --canonicalize-existing "$1")
folder=$(realpath --canonicalize-missing "$2")
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
cd /  # Away from a student's own pip.py or pyproject.toml.

apt_install() {
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    if dpkg -s "$@" > /dev/null 2>&1; then return; fi
    if [ "$(id -u)" -ne 0 ]; then as_root=(sudo "${as_root[@]}"); fi
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -qq -y --no-install-recommends "$@"
}

mapfile -t packages < <(grep -v -E '^\s*(#|$)' "$here/apt.txt")
if [ "${#packages[@]}" -gt 0 ]; then apt_install "${packages[@]}"; fi

if ! uv=$(command -v uv); then
    pip=(python3 -m pip)
    if ! "${pip[@]}" --version > /dev/null 2>&1; then
        apt_install python3-pip
        pip=(/usr/bin/python3 -m pip)
    fi
    tools=$(mktemp -d)
    trap 'rm -rf "$tools"' EXIT
    "${pip[@]}" install --quiet --target "$tools" uv==0.14.0
    uv=$tools/bin/uv
fi

# The system's own Python is preferred, since every user can run it. Where it has another version,
# as on Ubuntu 22.04, uv finds or fetches one.
python=$(cat "$here/python-version.txt")
if [ -x "/usr/bin/python$python" ]; then python=/usr/bin/python$python; fi
"$uv" venv --quiet --no-project --allow-existing --python "$python" "$folder"
"$uv" pip install --quiet --python "$folder/bin/python" \
    --requirement "$here/requirements.txt" "$wheel"
