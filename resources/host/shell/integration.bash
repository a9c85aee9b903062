# Keeps the shims first on PATH, and tells Reprise the folder, the exit status and what was typed.

__reprise_shims_first() {
  local shims="$REPRISE_INTEGRATION/reprise-shims" rest=":$PATH:"
  [[ $PATH == "$shims":* ]] && return
  rest=${rest//":$shims:"/:}
  PATH=$shims${rest%:}
}

__reprise_save_status() {
  __reprise_status=$?
  return "$__reprise_status"
}

# The status is saved first, since the user's own prompt commands overwrite it. Reading an rc file
# again may put those in front, or replace everything. printf, because the variable may be read-only.
__reprise_entry='eval "${__reprise_hook-${REPRISE_BASH_START-}}"'
__reprise_stay_in_prompt() {
  local first=$'__reprise_save_status\n' rest=${PROMPT_COMMAND-}
  if [[ ${PROMPT_COMMAND[*]-} != *"$__reprise_entry"* ]]; then
    rest=$__reprise_entry${rest:+$'\n'$rest}
  fi
  [[ $rest == "$first"* ]] || printf -v PROMPT_COMMAND %s "$first${rest//$first/}" 2>/dev/null
}

__reprise_prompt() {
  local status=${__reprise_status-$?} folder=$PWD
  __reprise_stay_in_prompt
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
  # A function runs in this shell, whatever program shares its name.
  if declare -F -- "${REPRISE_COMMAND%% *}" >/dev/null 2>&1; then REPRISE_COMMAND=; fi
  __reprise_shims_first
  __reprise_stay_in_prompt
  # A shell that replaces this one is prepared as this one was.
  case $REPRISE_COMMAND in
    exec\ *bash* | exec\ *zsh* | exec\ *SHELL*)
      if [[ $REPRISE_COMMAND != *['<>']* && ${ZDOTDIR-} != "$REPRISE_INTEGRATION"/* ]]; then
        export REPRISE_ZDOTDIR=${ZDOTDIR-} ZDOTDIR=$REPRISE_INTEGRATION/shell/zsh
        unset PROMPT_COMMAND 2>/dev/null && export PROMPT_COMMAND=$__reprise_entry
      fi
      ;;
  esac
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

__reprise_stay_in_prompt
export -n PROMPT_COMMAND

# Set in case the start-up files ended in zsh. Installers would write there.
if [[ ${ZDOTDIR-} == "$REPRISE_INTEGRATION"/* ]]; then
  if [[ -n ${REPRISE_ZDOTDIR-} ]]; then ZDOTDIR=$REPRISE_ZDOTDIR; else unset ZDOTDIR; fi
fi
