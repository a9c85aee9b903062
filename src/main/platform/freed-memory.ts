// Apart from `this-system.ts`, so that the terminal worker can use it without loading the rest.

let trim: ((keptBytes: number) => number) | undefined

/**
 * Gives the system back the memory that this process has freed. Under Node on Linux, glibc would
 * keep nearly all of it. Electron brings an allocator of its own, which needs no asking.
 */
export function returnFreedMemory(): void {
  if (process.platform !== 'linux' || process.versions.electron) return
  try {
    const koffi: typeof import('koffi') = require('koffi')
    trim ??= koffi.load('libc.so.6').func('int malloc_trim(size_t)')
    trim(0)
  } catch {
    // An update has taken the module away. The memory is used again, or goes back at the restart.
  }
}
