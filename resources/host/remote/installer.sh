
# The installer. The client sends this to `sh`, then calls one step at a time and waits for its
# mark. Uploads come on the same input, so a step that fails must end the shell: what is left of
# an upload would otherwise be read as commands.

rp_staging=$rp_root/staging/$rp_machine.$$

rp_say() {
  printf '\n%s %s\n' "$REPRISE_MARK" "$(printf %s "$*" | LC_ALL=C tr '\n' ' ')"
}

rp_fail() {
  rp_say failed "$@"
  exit 1
}

# Runs a command, and fails with its words if it does.
rp_must() {
  rp_words=$( (umask 077 && export LC_ALL=C && "$@") 2>&1) || rp_fail "$rp_words"
}

trap 'rm -rf "$rp_staging"' EXIT
trap 'exit 1' HUP PIPE TERM

rp_write() {
  mkdir -p "$rp_staging" "${1%/*}" && cat >"$rp_staging/file" && chmod "$2" "$rp_staging/file" &&
    mv -f "$rp_staging/file" "$1"
}

# Writes nothing if nothing changes, so that a full disk does not keep anyone from connecting.
rp_put() {
  [ "$(cat "$1" 2>/dev/null)" = "$3" ] || printf '%s\n' "$3" | rp_write "$1" "$2"
}

rp_sweep_staging() {
  for rp_old in "$rp_root/staging/$rp_machine".*; do
    kill -0 "${rp_old##*.}" || rm -rf "$rp_old"
  done
  find "$rp_root/staging" -mindepth 1 -maxdepth 1 -mtime +1 -exec rm -rf {} +
} 2>/dev/null

rp_probe() {
  if [ -z "$rp_platform" ]; then
    rp_say unsupported "$(uname -sm)"
  elif ldd --version 2>&1 | grep -q musl; then
    rp_say unsupported "$(uname -sm) with musl"
  else
    rp_sweep_staging
    rp_say platform "$rp_platform"
  fi
}

# Prints what the system's libraries lack, which the official Node would use. Fails if they lack
# nothing, or if that cannot be told: the host is also loaded before it is put in place.
rp_library_problem() (
  [ "${rp_platform%-*}" = linux ] || exit
  glibc=$(getconf GNU_LIBC_VERSION) || exit
  minor=${glibc#glibc 2.}
  if [ "${minor%%.*}" -lt "$rp_glibc_minor" ]; then
    echo "has $glibc, and the host needs 2.$rp_glibc_minor or newer"
    exit
  fi
  [ -z "${LD_LIBRARY_PATH-}" ] || exit
  known=$(PATH=$PATH:/sbin:/usr/sbin ldconfig -p) || exit
  for file in $(printf '%s\n' "$known" | sed -n 's/.*libstdc++\.so\.6 .*=> //p'); do
    ! grep -qF "$rp_libstdcxx" "$file" || exit
  done
  echo "has no libstdc++ with $rp_libstdcxx (from GCC 11), which the host needs"
) </dev/null 2>/dev/null

rp_probe_node() {
  if rp_node=$(rp_find_node); then
    rp_say node found
  elif rp_words=$(rp_library_problem); then
    rp_say unfit "$rp_words"
  else
    rp_say node missing
  fi
}

# Arguments: the version's rank, the bundle's name.
rp_probe_bundle() {
  rp_latest=$({ rp_newest_version; echo "$1"; } | LC_ALL=C sort | tail -n 1)
  if [ "$rp_latest" != "$1" ]; then
    rp_say bundle superseded
  elif [ -s "$rp_bundles/$2/reprise.cjs" ]; then
    rp_say bundle found
  else
    rp_say bundle missing
  fi
}

rp_sha256() {
  if command -v sha256sum >/dev/null; then
    sha256sum
  elif command -v shasum >/dev/null; then
    shasum -a 256
  else
    openssl dgst -sha256 -r
  fi <"$1"
}

rp_save() {
  head -c "$1" >"$rp_staging/upload"
}

# Arguments: the size, the SHA-256.
rp_receive() {
  rp_must rm -rf "$rp_staging"
  rp_must mkdir -p "$rp_staging"
  # ssh buffers megabytes, so only this end knows how far an upload has come.
  while sleep 1 >/dev/null && [ -f "$rp_staging/upload" ]; do
    rp_say received $(wc -c <"$rp_staging/upload")
  done </dev/null 2>/dev/null &
  rp_ticker=$!
  rp_say send
  rp_must rp_save "$1"
  kill "$rp_ticker" 2>/dev/null
  wait "$rp_ticker" 2>/dev/null
  rp_say stored
  rp_must rp_sha256 "$rp_staging/upload"
  case $rp_words in
    "$2"*) ;;
    *) rp_fail 'The upload does not match its checksum.' ;;
  esac
}

# Renames a staged folder into place. Arguments: its name, the parent, a file that it must have.
rp_publish() {
  mkdir -p "$2" || return
  if [ -d "$2/$1" ] && [ ! -s "$2/$1/$3" ]; then mv "$2/$1" "$rp_staging/damaged"; fi
  # This fails if another install was first, and then that one's copy is as good.
  mv "$rp_staging/$1" "$2/" || [ -s "$2/$1/$3" ]
}

# Arguments: the size, the SHA-256, the folder in the archive.
rp_install_node() {
  rp_receive "$1" "$2"
  rp_must tar -xzmf "$rp_staging/upload" -C "$rp_staging" "$3/bin/node"
  rp_words=$("$rp_staging/$3/bin/node" -e 'fs.fsyncSync(fs.openSync(process.execPath))' \
    </dev/null 2>&1) || rp_fail "The official build of Node does not run there: $rp_words"
  rp_try_node "$rp_root/node/$3/bin/node" >/dev/null || rm -f "$rp_root/node/$3/bin/node"
  rp_must rp_publish "$3" "$rp_root/node" bin/node
  rp_node=$rp_root/node/$3/bin/node
  rp_say installed
}

# Arguments: the size, the SHA-256, the bundle's name.
rp_install_bundle() {
  rp_receive "$1" "$2"
  rp_must mkdir "$rp_staging/$3"
  rp_must tar -xzmf "$rp_staging/upload" -C "$rp_staging/$3"
  rp_must "$rp_node" "$rp_staging/$3/resources/remote/prepare.cjs" </dev/null
  rp_must rp_publish "$3" "$rp_bundles" reprise.cjs
  rp_say installed
}

# Arguments: the version's rank, the bundle's name.
rp_select() {
  # Touched, so that neither is pruned under a launcher or an install that has just chosen it.
  rp_previous=$(rp_newest_bundle)
  [ "$rp_previous" = "$2" ] || touch -c "$rp_bundles/$2" "$rp_bundles/$rp_previous"
  rp_must rp_put "$rp_versions/$1" 600 "$2"
  rp_say selected
}

rp_command_lines() {
  if [ -r /proc/self/cmdline ]; then
    cat /proc/[0-9]*/cmdline 2>/dev/null | LC_ALL=C tr '\0' ' '
  else
    ps -A -ww -o args=
  fi
}

rp_prune() (
  newest=$(rp_newest_bundle) || exit
  for path in $(cd "$rp_bundles" && find . -mindepth 1 -maxdepth 1 -mmin +60); do
    name=${path#./}
    [ "$name" != "$newest" ] || continue
    running=$(rp_command_lines) || exit
    case $running in *"/$name/"*) continue ;; esac
    rm -f "$rp_notes/uses/$name"
    set -- "$rp_root"/machines/*/uses/"$name"
    # Renamed first, so that half a bundle is never taken for a whole one.
    [ -e "$1" ] || { mkdir -p "$rp_staging" && mv "$rp_bundles/$name" "$rp_staging/"; }
  done
)

rp_attach() {
  rp_must rp_put "$rp_notes/node" 600 "$rp_node"
  rp_source=$rp_bundles/$(rp_newest_bundle)/resources/remote
  rp_must cat "$rp_source/machine.sh" "$rp_source/launcher.sh"
  rp_must rp_put "$rp_root/reprise" 700 "$rp_words"
  rp_prune 2>/dev/null
  rm -rf "$rp_staging"
  trap - EXIT HUP PIPE TERM
  exec /bin/sh "$rp_root/reprise" host attach
}
