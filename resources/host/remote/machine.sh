#!/bin/sh
# What Reprise knows of this machine. Both the launcher and the installer begin with this text.
# Its names start with `rp_`, since assigning to an exported one would change it for every pane.

rp_root=$HOME/.local/share/reprise

case $(uname -sm) in
  'Linux x86_64') rp_platform=linux-x64 ;;
  'Linux aarch64' | 'Linux arm64') rp_platform=linux-arm64 ;;
  'Darwin x86_64') rp_platform=darwin-x64 ;;
  'Darwin arm64') rp_platform=darwin-arm64 ;;
  *) rp_platform= ;;
esac

rp_machine_key() (
  export LC_ALL=C
  if [ "${rp_platform%-*}" = darwin ]; then
    # A Mac's name follows the network it is on.
    name=mac
    id=$(/usr/sbin/ioreg -rd1 -c IOPlatformExpertDevice | sed -n 's/.*"IOPlatformUUID" = //p')
  else
    # Machines made from one image can share an id, and diskless ones get a new one at each boot.
    name=$(uname -n)
    name=${name%%.*}
    id=$name
    grep -qs '^[^ ]* [^ ]* [^ ]* /machine-id /etc/machine-id ' /proc/self/mountinfo ||
      id=$id$(cat /etc/machine-id 2>/dev/null)
  fi
  sum=$(printf %s "$id" | cksum)
  printf '%.16s-%08x' "$(printf %s "$name" | tr -c 'A-Za-z0-9-' _)" "${sum%%[!0-9]*}"
)

rp_machine=$(rp_machine_key)
rp_notes=$rp_root/machines/$rp_machine
rp_bundles=$rp_root/bundles/$rp_platform
# One file per version, named so that they sort by age. Each holds the name of a bundle.
rp_versions=$rp_root/versions/$rp_platform

# Prints the file of the newest version whose bundle is there.
rp_newest_version() (
  for rank in $(LC_ALL=C ls -r "$rp_versions" 2>/dev/null); do
    if [ -s "$rp_bundles/$(cat "$rp_versions/$rank")/reprise.cjs" ]; then
      echo "$rank"
      exit
    fi
  done
  exit 1
)

rp_newest_bundle() (
  rank=$(rp_newest_version) && cat "$rp_versions/$rank"
)

# The newest versions of glibc 2 and of libstdc++ that the bundle's Linux modules ask for.
rp_glibc_minor=34
rp_libstdcxx=GLIBCXX_3.4.29

# Prints the real path of a Node that can run the bundle. A version manager's shim may not last.
# SQLite's module needs Node-API 10, which came with Node 22.14. On Linux it also needs the
# libraries above, and gets those that Node has loaded, which may be newer than the system's.
rp_try_node() (
  [ -x "$1" ] || exit
  NODE_OPTIONS='' "$1" -e '
    const { versions, platform, arch, execPath, argv } = process
    if (!(versions.napi >= 10) || parseInt(versions.node) < 22 || platform + "-" + arch !== argv[1]) process.exit(1)
    if (platform === "linux") {
      const { header, sharedObjects } = process.report.getReport()
      const cxx = sharedObjects.find((file) => /\/libstdc\+\+\.so/.test(file))
      if (!(header.glibcVersionRuntime?.split(".")[1] >= Number(argv[2]))) process.exit(1)
      if (cxx && !fs.readFileSync(cxx).includes(argv[3])) process.exit(1)
    }
    console.log(execPath)' "$rp_platform" "$rp_glibc_minor" "$rp_libstdcxx" </dev/null 2>/dev/null
)

rp_try_path() (
  IFS=:
  set -f
  for folder in $1; do
    rp_try_node "$folder/node" && exit
  done
  exit 1
)

# nvm and its like are set up by files that only an interactive login reads, and those may hang.
rp_login_path() {
  {
    "${SHELL:-/bin/sh}" -l -i -c 'echo; /usr/bin/env' </dev/null &
    rp_shell=$!
    { sleep 8 && kill -9 "$rp_shell"; } </dev/null >/dev/null &
    wait "$rp_shell"
    kill $!
    printf '\nPATH=\n'
  } 2>/dev/null | LC_ALL=C sed -n '/^PATH=/{s///p;q;}'
}

rp_find_node() (
  rp_try_node "$(cat "$rp_notes/node" 2>/dev/null)" && exit
  rp_try_path "$PATH" && exit
  rp_try_path "$(rp_login_path)" && exit
  for own in "$rp_root"/node/*-"$rp_platform"/bin/node; do
    rp_try_node "$own" && exit
  done
  exit 1
)
