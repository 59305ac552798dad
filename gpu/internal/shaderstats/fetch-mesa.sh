#!/usr/bin/env bash
# Unpacks a recent Mesa, with all the libraries that it needs, into a folder, and installs nothing.
# Its compilers for AMD, NVIDIA and Apple then run without a card. This needs apt and Debian's keyring.
#
# Usage: fetch-mesa.sh FOLDER
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/lists/partial" "$work/archives/partial" "$work/root" "$(dirname "$1")"
for suite in trixie trixie-backports; do
	echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian $suite main"
done >"$work/sources.list"
touch "$work/status"
apt=(apt-get -qq -o "Dir::State=$work" -o "Dir::State::status=$work/status" -o "Dir::Cache=$work" -o "APT::Sandbox::User=$(id -un)"
	-o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=/dev/null -o Acquire::Languages=none)
"${apt[@]}" update
"${apt[@]}" install -y --download-only --no-install-recommends -t trixie-backports mesa-vulkan-drivers mesa-drm-shim
for package in "$work"/archives/*.deb; do dpkg-deb -x "$package" "$work/root"; done
mv -T "$work/root" "$1"
