# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash
# Sourced by the scripts that set a Debian machine up and build.

source_dir=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
build_dir=$source_dir/build

build_packages=(
  build-essential meson ninja-build pkgconf
  libgstreamer1.0-dev libgstreamer-plugins-base1.0-dev
  libjson-glib-dev libpango1.0-dev fonts-dejavu-core
)
cuda_packages=(libgstreamer-plugins-bad1.0-dev libgl-dev)

# Meson looks for Python's headers only once, and scripts/test may follow scripts/run.
run_packages=(
  "${build_packages[@]}" python3-dev
  gstreamer1.0-tools gstreamer1.0-plugins-base gstreamer1.0-plugins-good
  gstreamer1.0-plugins-bad gstreamer1.0-libav gstreamer1.0-x
)
# These pull in a great deal, and are of no use without nvcc.
if command -v nvcc >/dev/null || [[ -x /usr/local/cuda/bin/nvcc ]]; then
  run_packages+=("${cuda_packages[@]}")
fi

# shellcheck disable=SC2034 # for the scripts that source this one
test_packages=(
  "${run_packages[@]}"
  python3-gi gir1.2-gst-plugins-base-1.0 python3-numpy python3-opencv
  gstreamer1.0-plugins-ugly gstreamer1.0-opencv opencv-data ffmpeg git xvfb xdotool
)

# Installs those of the named packages that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt here: docs/install.md lists what the build needs." >&2
    return
  fi

  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install --yes --no-install-recommends "${missing[@]}"
}

# Prints the architectures of this machine's cards, or else the oldest supported.
card_archs() {
  nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null |
    tr -d . | awk '/^[0-9]+$/ && $1 >= 75' | sort -nu | paste -sd, | grep . || echo 75
}

# Builds the named targets, or all. A configured build/ keeps its options.
build() {
  [[ -f $build_dir/build.ninja ]] ||
    meson setup "$build_dir" "$source_dir" -Dgpu_archs="$(card_archs)"
  meson compile -C "$build_dir" "$@"

  if ! grep -q '^#define HAVE_CUDA' "$build_dir/config.h"; then
    cat >&2 <<END
This build has the CPU back end only. For the CUDA one, install NVIDIA's CUDA
toolkit (12 or later), put its nvcc on PATH, remove $build_dir
and run this command again.
END
  fi
}
