# shellcheck shell=bash disable=SC2034
# The Debian packages that weft needs, and functions that install those that are missing.

build_packages=(
  g++ cmake ninja-build pkg-config ccache openmpi-bin libopenmpi-dev libpetsc-real-dev
  libtrilinos-zoltan-dev libhdf5-openmpi-dev libvtk9-dev libtomlplusplus-dev libcli11-dev
  nlohmann-json3-dev libfmt-dev libgmp-dev libopenblas0-serial xvfb xauth libgl1-mesa-dri
  python3-matplotlib libbenchmark-dev libeigen3-dev libpng-dev libzip-dev zlib1g-dev pybind11-dev
  python3-dev python3-numpy libtinygltf-dev libcpp-httplib-dev
)
# Node.js often comes from elsewhere, and Debian's npm conflicts with such a package.
command -v npm >/dev/null || build_packages+=(nodejs npm)
test_packages=(
  libgtest-dev libgmock-dev python3-pytest python3-pytest-xdist python3-scipy python3-h5py ffmpeg
  python3-mpi4py qemu-user git
)
full_test_packages=(
  slurmctld slurmd slurm-client munge iproute2 libcgal-dev blender clang-19
  libclang-rt-19-dev llvm-19 python3-pip python3-venv dpkg-dev file zsh
)
browser_packages=(chromium fonts-dejavu-core procps)
lint_packages=(clang-format-19 clang-tidy-19 flake8 mypy shellcheck git)

# Prints those of the given packages that are not installed.
missing_packages() {
  local package
  for package in "$@"; do
    if [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
      echo "$package"
    fi
  done
}

# Whether this user can install Debian packages, if need be with a password.
has_root() {
  command -v apt-get >/dev/null || return 1
  (($(id -u) == 0)) || [[ " $(id -Gn) " == *" sudo "* ]] || sudo -n true 2>/dev/null
}

install_missing() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed. weft needs the equivalents of: $*"
    return
  fi
  local missing sudo=()
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]} > 0)) || return 0
  if ! has_root; then
    echo "Packages are missing, and you are not root. Install conda or micromamba, which need no" >&2
    echo "root, and try again; or ask an administrator to run:" >&2
    echo "  apt-get install ${missing[*]}" >&2
    return 1
  fi
  if (($(id -u) != 0)); then sudo=(sudo); fi
  echo "Installing with ${sudo[*]:+sudo }apt-get: ${missing[*]}"
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}
