// What this machine lets the tests do. Each answer comes from trying, since root in a container may
// lack any of these rights.
import { spawnSync } from 'node:child_process'
import { readlinkSync } from 'node:fs'
import { isRoot } from './common.mjs'

const MOUNTS = 'mount -t tmpfs probe /run && mount -t devpts -o newinstance probe /dev/pts'
const CONTROL_GROUP = `
  for mount in /sys/fs/cgroup /sys/fs/cgroup/unified ''; do
    [ ! -e "$mount/cgroup.controllers" ] || break
  done
  [ -n "$mount" ] || { echo 'cgroup v2 is not mounted' >&2; exit 1; }
  group=$(mktemp -d "$mount$(sed -n 's/^0:://p' /proc/self/cgroup)/reprise-probe-XXXXXX") &&
    rmdir "$group" && unshare --cgroup true`
const DISK_IMAGE = `
  folder=$(mktemp -d) && trap 'rm -r "$folder"' EXIT &&
    mkfs.ext4 -q "$folder/image" 16M >/dev/null &&
    unshare --mount mount -o loop "$folder/image" "$folder"`

/** What the `@privileged` tests do, each with a script that tries it and leaves nothing behind. */
const PROBES = {
  'make private mounts and a hostname': `unshare --mount --uts sh -c '${MOUNTS} && hostname probe'`,
  // An id in the range that the tests' remotes use.
  'act as another user': 'setpriv --reuid=1999999999 --regid=1999999999 --clear-groups true',
  'start a container': 'bwrap --dev-bind / / --proc /proc --unshare-net --unshare-pid true',
  'make a control group': CONTROL_GROUP,
  'mount a disk image': DISK_IMAGE,
}

/**
 * @param {string} script
 * @returns {string | undefined} the first line of the complaint, if the script fails
 */
function failureOf(script) {
  const { status, signal, stderr, error } = spawnSync('sh', ['-c', script], { encoding: 'utf8' })
  if (status === 0) return undefined
  return error?.message ?? (stderr.split('\n')[0] || `exit status ${status ?? signal}`)
}

/** @returns {string | undefined} why the `@privileged` tests cannot run here, if they cannot */
export function missingPrivileges() {
  const need = 'The @privileged tests need root on Linux, with the right to make namespaces.'
  if (process.platform !== 'linux') return `${need} This is ${process.platform}.`
  const failures = Object.entries(PROBES).flatMap(([action, script]) => {
    const failure = failureOf(script)
    return failure ? `\n  ${action} (${failure})` : []
  })
  if (failures.length > 0) return `${need} This run cannot:${failures.join('')}`
  return isRoot ? undefined : `${need} This run is not root's.`
}

/**
 * A mount namespace for the tests, so that the disks that they mount are seen by nothing else. A
 * test refuses to mount one unless its namespace differs from `REPRISE_OUTER_MOUNTS`.
 * @returns {string[]} words to put before a command
 */
export function ownMounts() {
  if (process.platform !== 'linux' || failureOf('unshare --mount true')) return []
  const outer = `REPRISE_OUTER_MOUNTS=${readlinkSync('/proc/self/ns/mnt')}`
  return ['unshare', '--mount', 'env', outer]
}

/**
 * Agents call home for updates and telemetry, so where the kernel allows it they get a network
 * with nothing but loopback.
 * @returns {string[]} words to put before a command
 */
export function loopbackOnly() {
  if (process.platform !== 'linux' || failureOf('unshare -n ip link set lo up')) return []
  return ['unshare', '-n', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh']
}
