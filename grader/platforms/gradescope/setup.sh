#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail

root=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
root=${root%/source}

# Kernels may run as another user, who must be able to read the libraries.
umask 022
export UV_PYTHON_INSTALL_DIR=$root/grader/python
export UV_COMPILE_BYTECODE=${UV_COMPILE_BYTECODE:-1}
bash "$root/source/install.sh" "$root/source/@WHEEL@" "$root/grader/env"

# An image that cannot grade must not build.
cd "$root"
OPENBLAS_NUM_THREADS=1 grader/env/bin/python -I -m grader.platforms.gradescope.run --rehearse
