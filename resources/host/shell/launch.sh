#!/bin/sh
# launch.sh PROGRAM ARGS…: registers an agent typed into a pane, then becomes it, hooks attached.
# Whatever goes wrong, the program still runs. Names are prefixed to spare the user's variables.
_reprise_program=$1
shift

# Without the shims on PATH, neither this script nor a version manager can find them again.
_reprise_rest=$PATH:
PATH=
while [ -n "$_reprise_rest" ]; do
  case ${_reprise_rest%%:*} in
    */reprise-shims) ;;
    *) PATH=$PATH:${_reprise_rest%%:*} ;;
  esac
  _reprise_rest=${_reprise_rest#*:}
done
PATH=${PATH#:}

if ! command -v "$_reprise_program" >/dev/null 2>&1; then
  printf '%s: command not found\n' "$_reprise_program" >&2
  exit 127
fi

if [ -z "$REPRISE_LAUNCH" ] && [ -n "$REPRISE_SHELL" ] && [ -t 0 ] && [ -t 1 ]; then
  # One line each: "e" and a variable, or "a" and an argument, the last argument first.
  _reprise_reply=$(ELECTRON_RUN_AS_NODE=1 "$REPRISE_RUNTIME" "$REPRISE_INTEGRATION/shim.cjs" \
    $$ "$_reprise_program" "$@" </dev/null 2>/dev/null)
  while IFS= read -r _reprise_line; do
    case $_reprise_line in
      e*) export "${_reprise_line#e}" ;;
      a*) set -- "${_reprise_line#a}" "$@" ;;
    esac
  done <<REPLY
$_reprise_reply
REPLY
fi

unset REPRISE_SHELL REPRISE_COMMAND
exec "$_reprise_program" "$@"
