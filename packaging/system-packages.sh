#!/bin/sh
# Installs the system packages that `make` needs for one purpose: venv, run or test.
# Where that would take a password, prints the one command to run and fails.
set -eu
[ "$(uname)" = Linux ] || exit 0 # On macOS, Python brings venv and Qt's wheels bring their libraries.

apt="" dnf="" pacman=""
want() { apt="$apt $1" dnf="$dnf $2" pacman="$pacman $3"; }
program() { command -v "$1" >/dev/null || want "$2" "$3" "$4"; }
library() { case "$libraries" in *"$1"*) ;; *) want "$2" "$3" "$4" ;; esac; }

if [ "$1" = venv ]; then
    "$PYTHON" -c "import ensurepip" 2>/dev/null || want "$(basename "$PYTHON")-venv" python3-pip python-pip
else
    libraries=$(PATH="$PATH:/sbin:/usr/sbin" ldconfig -p)
    library libEGL.so.1 libegl1 libglvnd-egl libglvnd
    library libGL.so.1 libgl1 libglvnd-glx libglvnd
    library libglib-2.0.so.0 libglib2.0-0 glib2 glib2
    library libdbus-1.so.3 libdbus-1-3 dbus-libs dbus
    library libfontconfig.so.1 libfontconfig1 fontconfig fontconfig
    library libxkbcommon-x11.so.0 libxkbcommon-x11-0 libxkbcommon-x11 libxkbcommon-x11
    library libxcb-cursor.so.0 libxcb-cursor0 xcb-util-cursor xcb-util-cursor
    library libxcb-icccm.so.4 libxcb-icccm4 xcb-util-wm xcb-util-wm
    library libxcb-keysyms.so.1 libxcb-keysyms1 xcb-util-keysyms xcb-util-keysyms
    library libxcb-shape.so.0 libxcb-shape0 libxcb libxcb
fi
if [ "$1" = test ]; then
    program xvfb-run xvfb xorg-x11-server-Xvfb xorg-server-xvfb
    program xauth xauth xorg-x11-xauth xorg-xauth
    command -v chromium-browser >/dev/null || program chromium chromium chromium chromium
    # Debian keeps the server's programs off the PATH.
    ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || program initdb postgresql postgresql-server postgresql
fi
[ -n "$apt" ] || exit 0

if command -v apt-get >/dev/null; then
    install="apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq$apt"
elif command -v dnf >/dev/null; then
    install="dnf install -y$dnf"
elif command -v pacman >/dev/null; then
    install="pacman -S --needed --noconfirm$pacman"
else
    echo "Install your system's equivalents of these Debian packages, then run make again:$apt" >&2
    exit 1
fi

if [ "$(id -u)" = 0 ]; then
    sh -c "$install"
elif sudo -n true 2>/dev/null; then
    sudo -n sh -c "$install"
else
    printf 'Some system packages are missing. Run this, then make again:\n\n    sudo sh -c "%s"\n\n' "$install" >&2
    exit 1
fi
