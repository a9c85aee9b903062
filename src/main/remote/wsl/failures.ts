// Reads the way wsl.exe ended: whether trying again can help, and what to tell the user.
import { LinkError } from '../link-contract'
import { printable } from '../shell/marks'
import type { ShellExit } from '../shell/session'

/** wsl.exe's own failures exit with -1, which Windows gives as 32 bits, and Linux as 8. */
const WSL_FAILED = [0xffff_ffff, 0xff]
const SHOWN_LINES = 6

/** The messages are in the user's language, and these codes after them are not. */
const LASTING =
  /\b(WSL_E_(DISTRO_NOT_FOUND|USER_NOT_FOUND|WSL_OPTIONAL_COMPONENT_REQUIRED|VIRTUAL_MACHINE_PLATFORM_REQUIRED|WSL1_DISABLED)|HCS_E_HYPERV_NOT_INSTALLED|E_INVALIDARG|E_ACCESSDENIED|ERROR_(FILE|PATH)_NOT_FOUND)\b/

/** A wsl.exe that is too old for WSL_UTF8 writes UTF-16, which has a zero in each line's end. */
export function decodeWslText(bytes: Buffer): string {
  return printable(bytes.toString(bytes.includes(0) ? 'utf16le' : 'utf8')).trim()
}

/** wsl.exe prints its errors on standard output, and its warnings on standard error. */
function wordsOf({ stderr, beforeShell }: ShellExit): string {
  const lines = `${stderr}\n${decodeWslText(beforeShell)}`.split('\n').map((line) => line.trim())
  return lines.filter(Boolean).slice(-SHOWN_LINES).join('\n')
}

export function lastWords(exit: ShellExit): string {
  return wordsOf(exit) || 'wsl.exe ended. The distribution may have been shut down.'
}

/** @param reachedShell whether the distribution had run `sh` */
export function explainExit(exit: ShellExit, reachedShell: boolean): LinkError {
  const words = lastWords(exit)
  if (LASTING.test(words)) return new LinkError('lasting', words)
  // A shutdown ends wsl.exe with an ordinary status, and no words.
  const isPassing = exit.status === null || WSL_FAILED.includes(exit.status) || !wordsOf(exit)
  if (isPassing) return new LinkError('passing', words)
  const cause = reachedShell ? 'The host could not be started there.' : 'WSL did not run /bin/sh.'
  return new LinkError('lasting', `${cause}\n${words}`)
}
