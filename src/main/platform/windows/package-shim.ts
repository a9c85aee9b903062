// Reads the `.cmd` files with which npm, pnpm and Yarn put a package's program on PATH.
import { win32 } from 'node:path'

export interface PackageShim {
  /** Run in place of `program` if it exists: a `node.exe` beside the shim. */
  preferred: string | null
  /** A full path, or a name to look up. */
  program: string
  /** What comes before the caller's own arguments. */
  args: string[]
  /** pnpm's `NODE_PATH`, for when the caller has none and for when it has `%NODE_PATH%`. */
  nodePaths: string[]
}

/** Lines that make no difference to the program. */
const SCAFFOLDING =
  /^(|echo off|goto start|:find_dp0|set dp0=%~dp0|exit \/b( %errorlevel%)?|:start|setlocal|endlocal|call :find_dp0|\) else \(|\)|if not defined NODE_PATH \(|set PATHEXT=%PATHEXT:;\.JS;=;%)$/i
/** How npm leaves the batch file before the program runs. */
const PREAMBLE =
  /^endlocal & goto #_undefined_# 2>NUL \|\| title %COMSPEC% & (set PATHEXT=%PATHEXT:;\.JS;=;% & )?/i
const OWN_FOLDER = /^(%~dp0|%dp0%)/i

/** Null for a batch file that does anything else, which only cmd can run. */
export function readPackageShim(text: string, folder: string): PackageShim | null {
  const expand = (word: string): string =>
    OWN_FOLDER.test(word) ? win32.join(folder, word.replace(OWN_FOLDER, '')) : word
  const shim: Omit<PackageShim, 'program' | 'args'> = { preferred: null, nodePaths: [] }
  const commands: string[][] = []
  let variable = ''
  for (const line of text.split('\n').map((one) => one.trim().replace(/^@/, ''))) {
    const [, tested] = /^if exist "([^"]+)" \($/i.exec(line) ?? []
    const [, name, value = ''] = /^set "(_prog|NODE_PATH)=([^"]*)"$/i.exec(line) ?? []
    const [, command] =
      /^((?:(?:"[^"]*"|[\w.=:/-]+) +)+)%\*$/.exec(line.replace(PREAMBLE, '')) ?? []
    if (tested) shim.preferred = expand(tested)
    else if (name === '_prog') variable = value
    else if (name) shim.nodePaths.push(value)
    else if (command) commands.push(command.match(/"[^"]*"|\S+/g) ?? [])
    else if (!SCAFFOLDING.test(line)) return null
  }
  const [first = [], last = first] = commands.map((words) =>
    words.map((word) => expand(word === '"%_prog%"' ? variable : word.replaceAll('"', ''))),
  )
  const [program = '', ...args] = last
  const isOneCommand =
    commands.length === 1 || (commands.length === 2 && first[0] === shim.preferred)
  // Every shim names a file by its own folder. Without that, the line may be one of cmd's own commands.
  const isAnchored = commands.some((words) => words.some((word) => /^"(%~dp0|%dp0%)/i.test(word)))
  const hasVariable = commands
    .flat()
    .some((word) => /%(?!~dp0|dp0%|_prog%)/i.test(word.replace(/%(dp0|_prog)%/i, '')))
  const isPlain = program !== '' && !/^(call|start|echo|rem)$/i.test(program) && !hasVariable
  return isOneCommand && isAnchored && isPlain ? { ...shim, program, args } : null
}
