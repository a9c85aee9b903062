#!/bin/sh
# Waits until its input closes, as it does when the test ends or is killed. Then it removes a disk
# that power-disk.ts made. The kernel frees the loop device once no process has a file open on it.
folder=$1 image=$2 home=$3
read -r _

# Only the test's own processes have its scratch folder as their HOME.
while found=$(grep -lszxF "HOME=$home" /proc/[0-9]*/environ | cut -d/ -f3) && [ -n "$found" ]; do
  kill -KILL $found
done
umount --lazy "$folder"
rmdir "$folder"
rm -f "$image"
