import type { AgentDescriptor } from '../descriptor'
import { ArgumentParser } from '../kit/arguments'
import { defineAgent } from '../kit/define-agent'
import { openCodeFamily, PROVIDER_KEYS } from '../kit/opencode-family/descriptor'
import { grammar } from './arguments'
import { policyDoubt, syncPolicy } from './sandbox-policy'

const family = openCodeFamily({
  name: 'Kilo',
  folder: 'kilo',
  prefix: 'KILO',
  parser: new ArgumentParser(grammar),
  leadElsewhere: ['--continue', '--fork', '--cloud-fork'],
})

export const kilo: AgentDescriptor = defineAgent({
  id: 'kilo',
  packages: ['@kilocode/cli'],
  aliases: ['kilocode'],
  hasNamesakes: true,
  testedVersion: '7.7.7',
  variables: {
    credentials: [...PROVIDER_KEYS, 'KILO_API_KEY', 'KILO_AUTH_CONTENT', 'KILO_ORG_ID'],
    store: ['XDG_DATA_HOME', 'KILO_DB'],
    transient: /^KILO_(PID|PROCESS_ROLE|RUN_ID|LOG_INITIALIZED_RUN_ID)$/,
  },
  ...family,
  keeping: {
    ...family.keeping,
    sync(session, env) {
      family.keeping.sync(session)
      if (env) syncPolicy(session.id, env)
    },
  },
  async findSession(session, env, cwd) {
    const lookup = await family.findSession(session, env, cwd)
    return lookup.kind === 'found' ? { ...lookup, doubt: policyDoubt(session.id, env) } : lookup
  },
})
