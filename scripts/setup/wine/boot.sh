#!/bin/sh
# boot.sh ROOT PREFIX [SOURCE TARGET]...
# The first process of a Wine machine, in new pid and mount namespaces. It mounts PREFIX in Wine's
# root, and each SOURCE read-only at TARGET there. The machine runs until standard input ends.
set -e
root=$1
mount --bind "$2" "$root/prefix"
shift 2
while [ $# -gt 0 ]; do
  mount --bind -o ro "$1" "$root$2"
  shift 2
done
# Wine would offer Windows programs the machine's serial ports and disks.
mount -t tmpfs tmpfs "$root/dev"
for device in null zero random urandom; do
  touch "$root/dev/$device"
  mount --bind "/dev/$device" "$root/dev/$device"
done
mount -t proc proc "$root/proc"
mount -t tmpfs tmpfs "$root/tmp"
# Debian's Wine notes here where the last boot's server was.
rm -f "$root/prefix/wineserver"
WINEPREFIX=/prefix chroot "$root" /usr/lib/wine/wineserver64 --persistent
echo ready
# Not `exec`: the shell collects orphans while it waits.
cat >/dev/null
