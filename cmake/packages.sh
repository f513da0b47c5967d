# shellcheck shell=bash disable=SC2034
# The Debian packages that weft needs, and a function that installs those that are missing.

build_packages=(
  g++ cmake ninja-build pkg-config ccache openmpi-bin libopenmpi-dev libpetsc-real-dev
  libtrilinos-zoltan-dev libhdf5-openmpi-dev libvtk9-dev libtomlplusplus-dev libcli11-dev
  nlohmann-json3-dev libfmt-dev libgmp-dev libopenblas0-serial xvfb xauth libgl1-mesa-dri
  python3-matplotlib libbenchmark-dev libeigen3-dev libpng-dev libzip-dev libtinygltf-dev
)
test_packages=(libgtest-dev libgmock-dev python3-pytest python3-numpy python3-scipy python3-h5py ffmpeg)
full_test_packages=(slurmctld slurmd slurm-client munge iproute2 libcgal-dev blender chromium)
lint_packages=(clang-format-19 clang-tidy-19 flake8 mypy shellcheck git)

install_missing() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed. weft needs the equivalents of: $*"
    return
  fi
  local package missing=() sudo=()
  for package in "$@"; do
    if [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0
  if (($(id -u) != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Packages are missing, and there is no sudo. Ask an administrator to run:" >&2
      echo "  apt-get install ${missing[*]}" >&2
      return 1
    fi
    sudo=(sudo)
  fi
  echo "Installing with ${sudo[*]:+sudo }apt-get: ${missing[*]}"
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}
