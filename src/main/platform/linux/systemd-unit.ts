import type { Launch } from '../contract/startup'
import { STOP_LIMIT_SECONDS } from '../posix/service-tools'

/** One word of a unit file, safe from its escapes and `%` specifiers. */
function quote(word: string): string {
  const escaped = word
    .replace(/["\\]/g, '\\$&')
    .replace(/[^ -~\u0080-\uffff]/g, (control) => {
      return `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`
    })
    .replaceAll('%', '%%')
  return `"${escaped}"`
}

/** @param machine the machine's id, or its hostname where it has none */
export function systemdUnit({ argv, env }: Launch, machine: string): string {
  // systemd refuses a program whose path has a quote or backslash, but takes any argument.
  const words = ['exec "$@"', 'reprise', ...argv].map((word) => quote(word).replaceAll('$', '$$$$'))
  const variables = Object.entries(env).map(([name, value]) => quote(`${name}=${value}`))
  return `# Written by "reprise host install". Change it with "systemctl --user edit".
[Unit]
Description=Reprise host
# Other machines that share this home see this file too.
ConditionHost=${machine}
StartLimitIntervalSec=60
StartLimitBurst=10

[Service]
ExecStart=/bin/sh -c ${words.join(' ')}
Environment=${variables.join(' ')}
SyslogIdentifier=reprise
Restart=on-failure
RestartSec=1
# Only the host is asked to stop, so that it can let agents finish their turns.
KillMode=mixed
TimeoutStopSec=${STOP_LIMIT_SECONDS}
# One program that runs out of memory must not take every pane with it.
OOMPolicy=continue

[Install]
WantedBy=default.target
`
}
