// Starting with the desktop session on Linux, where Electron has no call for it.
import { rmSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { writePrivateFile } from '../../base/files'

/** By the desktop entry specification: quoted for the command line, and then once more as a string. */
function quoted(word: string): string {
  return `"${word.replace(/["`$\\]/g, '\\$&')}"`
    .replaceAll('\\', '\\\\')
    .replaceAll('%', '%%')
    .replaceAll('\n', '\\n')
}

/** @param argv null stops it from starting */
export function setAutostart(argv: string[] | null): void {
  const file = join(
    process.env.XDG_CONFIG_HOME || join(homedir(), '.config'),
    'autostart',
    'reprise.desktop',
  )
  if (!argv) rmSync(file, { force: true })
  else
    writePrivateFile(
      file,
      `[Desktop Entry]\nType=Application\nName=Reprise\nExec=${argv.map(quoted).join(' ')}\n`,
    )
}
