# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash
# Sourced by the scripts that set a Debian machine up and build.

source_dir=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
build_dir=$source_dir/build
has_new_packages=false

build_packages=(
  build-essential meson ninja-build pkgconf python3-pip
  libgstreamer1.0-dev libgstreamer-plugins-base1.0-dev
  libpango1.0-dev libyaml-dev fonts-dejavu-core
)
nvcodec_packages=(libgstreamer-plugins-bad1.0-dev libgl-dev)

# Meson looks for Python's headers and the tests' JSON-GLib when it sets a build
# up, and scripts/test may follow scripts/run.
run_packages=(
  "${build_packages[@]}" python3-dev libjson-glib-dev
  gstreamer1.0-tools gstreamer1.0-plugins-base gstreamer1.0-plugins-good
  gstreamer1.0-plugins-bad gstreamer1.0-libav gstreamer1.0-x
)
# These pull in a great deal, and are of little use without NVIDIA's driver.
if [[ -e /dev/nvidiactl || $(/sbin/ldconfig -p) == *libcuda.so.1* ]]; then
  run_packages+=("${nvcodec_packages[@]}")
fi

# shellcheck disable=SC2034 # for the scripts that source this one
test_packages=(
  "${run_packages[@]}" "${nvcodec_packages[@]}"
  python3-gi gir1.2-gst-plugins-base-1.0 python3-numpy python3-opencv python3-skimage
  libgstrtspserver-1.0-dev gstreamer1.0-plugins-ugly gstreamer1.0-opencv
  python3-pil python3-pyopencolorio mesa-vulkan-drivers
  opencv-data opencv-doc ffmpeg git xvfb xdotool mosquitto mosquitto-clients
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
  has_new_packages=true
}

# Puts Meson 1.0 or later on PATH, from PyPI if the system's is older.
provide_meson() {
  local folder=$build_dir/meson
  PATH=$folder:$PATH
  [[ $(meson --version) == 0.* ]] || return 0

  echo "The system's Meson is too old, so a newer one goes to $folder"
  python3 -m pip install --quiet --upgrade --target "$folder" meson==1.4.2
  # A script finds the Python packages that lie beside it.
  mv "$folder/bin/meson" "$folder"
}

# Prints the architectures of this machine's GPUs, or else the oldest supported.
gpu_archs() {
  nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null |
    tr -d . | awk '/^[0-9]+$/ && $1 >= 75' | sort -nu | paste -sd, | grep . || echo 75
}

# Builds the named targets, or all. A configured build/ keeps its options, but
# looks again for new libraries, and for an nvcc until it has one that suits.
build() {
  local advice=$build_dir/nvcc-advice.txt
  local setup=(meson setup "$build_dir" "$source_dir" -Dinstall_nvcc=true)

  provide_meson
  if [[ ! -f $build_dir/build.ninja ]]; then
    "${setup[@]}" -Dgpu_archs="$(gpu_archs)"
  elif $has_new_packages || [[ -f $advice ]] ||
    ! grep -q '^#define HAVE_CUDA' "$build_dir/config.h"; then
    "${setup[@]}" --reconfigure
  fi
  meson compile -C "$build_dir" "$@"
  [[ ! -f $advice ]] || cat "$advice" >&2
}
