# Keeps the shims first on PATH, and tells Reprise the folder, the exit status and what was typed.

__reprise_shims_first() {
  local shims="$REPRISE_INTEGRATION/reprise-shims" rest=":$PATH:"
  [[ $PATH == "$shims":* ]] && return
  rest=${rest//":$shims:"/:}
  PATH=$shims${rest%:}
}

__reprise_prompt() {
  local status=$? folder=$PWD
  [[ $folder == *[[:cntrl:]]* ]] && folder=
  __reprise_shims_first
  if [[ $PATH != "${__reprise_path-}" ]]; then
    __reprise_path=$PATH
    printf '\e]7777;%s;path;%s\a' "$REPRISE_PANE" "${PATH//[[:cntrl:]]/}"
  fi
  printf '\e]7777;%s;prompt;%s;%s\a' "$REPRISE_PANE" "$status" "$folder"
  return "$status"
}

# Takes "$_" as its argument only so that "$_" is the same afterwards.
__reprise_before_command() {
  export REPRISE_COMMAND=${BASH_COMMAND:0:4096}
  __reprise_shims_first
  return 0
}

__reprise_run() { /bin/sh "$REPRISE_INTEGRATION/shell/launch.sh" "$@"; }

# An alias for an agent's full path would bypass the shims.
__reprise_route_aliases() {
  local line program
  while IFS= read -r line; do
    program=${line#*=\'}
    program=${program%%[ \']*}
    program=${program//\"/}
    if [[ $line == alias\ *\' && $program == */* && " $REPRISE_AGENTS " == *" ${program##*/} "* ]]; then
      eval "${line%%=*}='__reprise_run ${line#*=\'}"
    fi
  done <<<"$(alias -p)"
}

__reprise_chain_trap() {
  eval "set -- $1"
  __reprise_trap=${3:+$3$'\n'}'__reprise_before_command "$_"'
}

# Runs at the first prompt: only there, outside any function or file, is the user's trap visible.
__reprise_hook='
  __reprise_chain_trap "$(trap -p DEBUG)"
  trap "$__reprise_trap" DEBUG
  __reprise_route_aliases
  __reprise_hook=__reprise_prompt
  __reprise_prompt'

__reprise_entry='eval "${__reprise_hook-${REPRISE_BASH_START-}}"'
if [[ ${PROMPT_COMMAND[*]-} != *"$__reprise_entry"* ]]; then
  PROMPT_COMMAND=$__reprise_entry${PROMPT_COMMAND:+$'\n'$PROMPT_COMMAND}
fi
export -n PROMPT_COMMAND

# Set in case the start-up files ended in zsh. Installers would write there.
if [[ ${ZDOTDIR-} == "$REPRISE_INTEGRATION"/* ]]; then
  if [[ -n ${REPRISE_ZDOTDIR-} ]]; then ZDOTDIR=$REPRISE_ZDOTDIR; else unset ZDOTDIR; fi
fi
