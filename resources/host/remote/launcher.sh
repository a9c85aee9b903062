
# The launcher: runs the newest bundle on this machine's Node, with this machine's state.

rp_give_up() {
  echo "reprise: $1 Connect to this machine from Reprise to install it." >&2
  exit 1
}

rp_bundle=$(rp_newest_bundle) || rp_give_up 'There is no host bundle for this machine.'
rp_node=$(cat "$rp_notes/node" 2>/dev/null)
[ -x "$rp_node" ] || rp_node=$(rp_find_node) || rp_give_up 'There is no Node 22.14 or newer.'

# Other machines with this home cannot see our processes, so this keeps them from pruning it.
if [ ! -e "$rp_notes/uses/$rp_bundle" ]; then
  (umask 077 && mkdir -p "$rp_notes/uses" && touch "$rp_notes/uses/$rp_bundle") 2>/dev/null
fi

export REPRISE_HOME="$HOME/.local/state/reprise/machines/$rp_machine"
export REPRISE_REMOTE=1
export REPRISE_LAUNCHER="$rp_root/reprise"

# A forwarded agent's socket goes with its connection, so hosts get a link that can be repointed.
# With no agent there is no link: start-up files that see the variable set would not start theirs.
rp_agent=$REPRISE_HOME/agent
if [ "${1-} ${2-}" = 'host attach' ] || [ ! -S "$rp_agent" ]; then
  if [ -S "${SSH_AUTH_SOCK-}" ] && [ "$SSH_AUTH_SOCK" != "$rp_agent" ]; then
    (umask 077 && mkdir -p "$REPRISE_HOME" && ln -sfn "$SSH_AUTH_SOCK" "$rp_agent") 2>/dev/null
    export REPRISE_SESSION_AGENT="$SSH_AUTH_SOCK"
  elif [ "${1-} ${2-}" = 'host attach' ] && [ ! -S "$rp_agent" ]; then
    rm -f "$rp_agent"
  fi
fi
# A socket's address holds about 100 bytes.
if [ -L "$rp_agent" ] && [ "${#rp_agent}" -lt 104 ]; then export SSH_AUTH_SOCK="$rp_agent"; fi

exec "$rp_node" "$rp_bundles/$rp_bundle/reprise.cjs" "$@"
