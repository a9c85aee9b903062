// `command.cjs`: every verb, and the host.
import { createProgram } from './program'
import { runCommand } from './run-command'

runCommand(createProgram)
