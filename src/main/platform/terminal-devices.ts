// Which terminal a process has, for tying a file to it.
import { processTable } from './processes'

const TERMINAL = /^\/dev\/(pts\/\d+|tty\w+)$/

/** The terminal device of each descriptor that has one. Standard input's comes first. */
export async function terminalsOf(pid: number): Promise<string[]> {
  return (await processTable.openFiles(pid))?.filter((file) => TERMINAL.test(file)) ?? []
}
