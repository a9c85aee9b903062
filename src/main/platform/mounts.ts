// Where volumes are mounted.
import { existsSync, readFileSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import { canonical } from './paths'

/** Reads the text of Linux's `mountinfo`. */
export function mountsIn(mountInfo: string): { point: string; type: string }[] {
  const unescaped = (point: string): string =>
    point.replace(/\\([0-7]{3})/g, (_all, octal) => String.fromCharCode(Number.parseInt(octal, 8)))
  return [...mountInfo.matchAll(/^(?:\S+ ){4}(\S+) .*? - (\S+) /gm)].map(
    ([, point = '', type = '']) => ({ point: unescaped(point), type }),
  )
}

const MOUNT_INFO = '/proc/self/mountinfo'

/** The top folder of the volume that has this path, or would have it. */
export function mountPointOf(path: string): string {
  // Only Linux's table shows a folder that is bound to another place on the same device.
  const listed = existsSync(MOUNT_INFO) ? mountsIn(readFileSync(MOUNT_INFO, 'utf8')) : []
  const isMountPoint = (folder: string): boolean =>
    listed.some(({ point }) => point === folder) ||
    (existsSync(folder) && statSync(folder).dev !== statSync(dirname(folder)).dev)
  let folder = canonical(path)
  while (dirname(folder) !== folder && !isMountPoint(folder)) folder = dirname(folder)
  return folder
}
