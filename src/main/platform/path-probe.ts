// Finds out whether paths answer before the host touches them. A call on a dead mount would take
// one of libuv's four threads for good, and `process.exit` would wait for that thread.

import { spawn } from 'node:child_process'
import { lstatSync, readFileSync, readlinkSync } from 'node:fs'
import { posix } from 'node:path'
import { within } from '../base/async'
import { mountsIn } from './mounts'
import { withoutPtys } from './pty'

const PROBE_LIMIT_MS = 10_000
/** Linux's own limit. */
const MAX_LINKS = 40
/** File systems with no server or daemon behind them. */
const LOCAL_TYPES =
  /^(ext[234]|xfs|btrfs|zfs|f2fs|bcachefs|overlay|tmpfs|ramfs|rootfs|squashfs|erofs|vfat|exfat|ntfs3)$/
/** Touches each path. A background job kills the whole probe if the host dies and its pipe closes. */
const PROBE = `exec 3<&0
{ read -r line <&3; kill -s KILL 0; } &
for path do test -e "$path"; cd "$path"; done
kill -s KILL $!; wait`

/** Probes whose process has yet to end, by their paths. Polling a dead mount adds no more. */
const probes = new Map<string, Promise<boolean>>()

/** The mount points that could hang, from the text of Linux's `mountinfo`. */
export function mountsThatCanHang(mountInfo: string): Set<string> {
  return new Set(
    mountsIn(mountInfo).flatMap(({ point, type }) => (LOCAL_TYPES.test(type) ? [] : [point])),
  )
}

/** Follows a full path and its links one name at a time, and stops short of any of these mounts. */
export function leadsInto(mounts: Set<string>, path: string): boolean {
  const names = path.split('/')
  let reached = '/'
  for (let links = 0; names.length > 0 && links <= MAX_LINKS && !mounts.has(reached); ) {
    const next = posix.join(reached, names.shift() ?? '')
    if (mounts.has(next)) return true
    try {
      const target = lstatSync(next).isSymbolicLink() ? readlinkSync(next) : null
      if (target !== null) {
        links++
        names.unshift(...target.split('/'))
      }
      reached = target === null ? next : posix.isAbsolute(target) ? '/' : reached
    } catch {
      // The path ends here, on a local disk.
      return false
    }
  }
  return mounts.has(reached)
}

/** Starting a process costs Linux's keystroke thread milliseconds, so local paths are spared it. */
function pathsToProbe(paths: string[]): string[] {
  try {
    const mounts = mountsThatCanHang(readFileSync('/proc/self/mountinfo', 'utf8'))
    return paths.filter((path) => leadsInto(mounts, path))
  } catch {
    // Only Linux has that table.
    return paths
  }
}

async function probe(paths: string[], onEnd: () => void): Promise<boolean> {
  const child = spawn('/bin/sh', ['-c', PROBE, 'probe', ...paths], {
    cwd: '/',
    env: {},
    stdio: withoutPtys<'pipe' | 'ignore'>(['pipe', 'ignore', 'ignore']),
    detached: true,
  })
  const ended = new Promise<boolean>((resolve) => {
    child.on('exit', () => resolve(true)).on('error', () => resolve(true))
  }).finally(onEnd)
  child.unref()
  const answered = await within(PROBE_LIMIT_MS, ended, false)
  child.stdin?.destroy()
  return answered
}

/**
 * False if any of these full paths hangs. Whether they exist is left to the caller. True as well
 * where no probe can start: on Windows, whose network calls time out by themselves, or when the
 * machine is out of processes.
 */
export async function pathsAnswer(paths: string[]): Promise<boolean> {
  const doubtful = pathsToProbe(paths)
  if (doubtful.length === 0) return true
  const key = doubtful.join('\0')
  const forget = (): boolean => probes.delete(key)
  const answer =
    probes.get(key) ??
    probe(doubtful, forget).catch(() => {
      forget()
      return true
    })
  probes.set(key, answer)
  return answer
}
