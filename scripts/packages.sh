# Sourced by the other scripts: finds or installs what they need.

# What the window and headless pictures load at run time, by Debian's names.
RUN_PACKAGES=(libegl1 libegl-mesa0 libgl1 libglx-mesa0 libgl1-mesa-dri
    libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0)
TEST_PACKAGES=(xvfb xdotool fonts-dejavu-core fonts-droid-fallback)

need_cargo() {
    command -v cargo >/dev/null || PATH="$HOME/.cargo/bin:$PATH"
    command -v cargo >/dev/null && return
    echo "colliscope needs Rust 1.95 or later. Install it from https://rustup.rs and run this again." >&2
    exit 2
}

# Installs the missing packages on Debian and Ubuntu, and names them on any other Linux.
need_packages() {
    [ "$(uname)" = Linux ] || return 0
    local wanted=("$@") missing=() package as_root=()
    command -v cc >/dev/null || wanted+=(gcc libc6-dev)
    if ! command -v apt-get >/dev/null; then
        echo "If something is missing, install your system's equivalents of: ${wanted[*]}" >&2
        return 0
    fi
    for package in "${wanted[@]}"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing missing system packages with apt-get: ${missing[*]}" >&2
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}
