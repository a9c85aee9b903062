// `reprise.cjs`. Merely parsing the host's code would take a good part of the time that a script's
// `pane prompt` may add to a turn, so the `pane` verbs have a small bundle of their own.
import { join } from 'node:path'
import { moveLeadingOptions } from './leading-options'

const [verb] = moveLeadingOptions(process.argv.slice(2))
require(join(__dirname, verb === 'pane' ? 'pane-command.cjs' : 'command.cjs'))
