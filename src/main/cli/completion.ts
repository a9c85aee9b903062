// Shell completion. The scripts only ask `reprise complete`, so they never go out of date.
import { Argument, type Command, type Option } from 'commander'
import { AGENT_IDS } from '../../shared/protocol/agents'
import { type HostState, LOCAL_HOST } from '../../shared/protocol/state'
import { within } from '../base/async'
import { type CommonOptions, connectIfRunning, print, verb } from './support'

/** With no candidates, each falls back to file names. */
const SCRIPTS = {
  bash: `_reprise() {
  local line
  COMPREPLY=()
  while IFS= read -r line; do
    COMPREPLY+=("$(printf %q "$line")")
  done < <(reprise complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _reprise reprise`,
  zsh: `#compdef reprise
_reprise() {
  local -a found
  found=(\${(f)"$(reprise complete -- "\${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
  compadd -a found || _files
}
if [[ $zsh_eval_context[-1] == loadautofunc ]]; then _reprise; else compdef _reprise reprise; fi`,
  fish: `function __reprise_complete
    set -l current (commandline -ct)
    set -l found (reprise complete -- (commandline -opc)[2..] "$current" 2>/dev/null)
    string join -- \\n $found
    set -q found[1]; or __fish_complete_path "$current"
end
complete -c reprise -f -a '(__reprise_complete)'`,
}

const HOST_LIMIT_MS = 3000

type StateSource = () => Promise<HostState | undefined>

/** @param first the verb's first argument, if that has been given */
async function valuesOf(
  slot: Option | Argument,
  command: Command,
  first: string | undefined,
  state: StateSource,
): Promise<readonly string[]> {
  if (slot.argChoices) return slot.argChoices
  const name = slot.name()
  const path = `${command.parent?.name()} ${command.name()}`
  if (name === 'agent') return AGENT_IDS
  const isRemote = slot instanceof Argument && name === 'name' && /^remote (?!add)/.test(path)
  if (name === 'host' || isRemote) {
    const remotes = (await state())?.remotes.map((remote) => remote.name) ?? []
    return isRemote ? remotes : [LOCAL_HOST, ...remotes]
  }
  if (/^(drop|edit|move|send-again|question)$/.test(name)) {
    const { panes = {} } = (await state()) ?? {}
    const pane = Object.values(panes).find((one) => [one.id, one.name].includes(first ?? ''))
    const items = name === 'question' ? [pane?.question] : (pane?.queue?.prompts ?? [])
    return items.flatMap((item) => item?.id ?? [])
  }
  const isPane =
    /^(ids?|right|below)$/.test(name) && /^(pane |reprise (attach|restore)$)/.test(path)
  if (!isPane) return []
  const { panes = {}, closedPanes = [] } = (await state()) ?? {}
  if (path === 'pane reopen') return closedPanes.map(({ id }) => id)
  return Object.values(panes).flatMap((pane) => (pane.name ? [pane.name, pane.id] : pane.id))
}

/** @param words those after `reprise`, of which the last is being typed */
export async function candidates(
  program: Command,
  words: string[],
  state: StateSource,
): Promise<string[]> {
  const help = program.createHelp()
  const typed = words.at(-1) ?? ''
  let command = program
  let awaitsValue: Option | undefined
  const given: string[] = []
  // Before the verb, only the options that every verb takes.
  const options = (): Option[] =>
    command.options.concat(command === program ? (program.commands[0]?.options ?? []) : [])
  for (const word of words.slice(0, -1)) {
    if (word === '--') return []
    const below = given.length === 0 && command.commands.find((one) => one.name() === word)
    if (awaitsValue) awaitsValue = undefined
    else if (word.startsWith('-'))
      awaitsValue = options().find((one) => one.required && [one.long, one.short].includes(word))
    else if (below) command = below
    else given.push(word)
  }
  const { registeredArguments: slots } = command
  const slot = awaitsValue ?? slots[given.length] ?? slots.find(({ variadic }) => variadic)
  let all: readonly string[] = []
  if (!awaitsValue && typed.startsWith('-'))
    all = [...options().flatMap(({ long }) => long ?? []), '--help']
  else if (slot) all = await valuesOf(slot, command, given[0], state)
  else if (given.length === 0) all = help.visibleCommands(command).map((one) => one.name())
  return all.filter((one) => one.startsWith(typed) && !/\p{Cc}/u.test(one))
}

async function stateIfRunning(): Promise<HostState | undefined> {
  const asked = connectIfRunning().then((client) => client?.call('state.get', {}))
  return within(HOST_LIMIT_MS, asked, undefined)
}

export function addCompletionVerbs(program: Command): void {
  verb(program, 'completion', 'print a script that completes this command in a shell')
    .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPTS)))
    .action((shell: keyof typeof SCRIPTS, options: CommonOptions) =>
      print(options, SCRIPTS[shell], SCRIPTS[shell]),
    )
  program.command('complete [words...]', { hidden: true }).action(async (words: string[]) => {
    print({}, null, (await candidates(program, words, stateIfRunning)).join('\n'))
  })
}
