// `pane-command.cjs`: the `pane` verbs alone. They need a running host, and none of its code.
import { addPaneVerbs } from './pane-verbs'
import { programWith, runCommand } from './run-command'

runCommand(() => programWith([addPaneVerbs]))
