# shellcheck shell=bash
# Makes and enters the environment of environment.yml, for a user who is not root.

conda_tool() {
  local tool
  for tool in micromamba "${MAMBA_EXE:-}" conda "${CONDA_EXE:-}"; do
    if [[ $tool ]] && type -P "$tool"; then return; fi
  done
  return 1
}

enter_conda_environment() {
  local prefix=${WEFT_CONDA_PREFIX:-${XDG_DATA_HOME:-$HOME/.local/share}/weft/conda} tool script
  if ! cmp -s environment.yml "$prefix/environment.yml"; then
    if ! tool=$(conda_tool); then
      echo "There is neither conda nor micromamba. Install one of them, which needs no root." >&2
      return 1
    fi
    echo "Installing environment.yml with $tool in $prefix"
    if [[ ${tool##*/} == conda ]]; then
      "$tool" env update --quiet --prefix "$prefix" --file environment.yml
    elif [[ -d $prefix/conda-meta ]]; then
      "$tool" install --yes --quiet --prefix "$prefix" --file environment.yml
    else
      "$tool" create --yes --quiet --prefix "$prefix" --file environment.yml
    fi
    cp environment.yml "$prefix/environment.yml"
  fi

  export CONDA_PREFIX=$prefix PATH=$prefix/bin:$PATH WEFT_PYTHON=$prefix/bin/python3
  set +eu  # the packages' own scripts are not written for these
  for script in "$prefix"/etc/conda/activate.d/*.sh; do
    # shellcheck source=/dev/null
    if [[ -f $script ]]; then source "$script"; fi
  done
  set -eu
}
