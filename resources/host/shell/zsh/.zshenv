# zsh reads this through ZDOTDIR. It hands back to the user's own files, then adds hooks that keep
# the shims first on PATH and tell Reprise the folder, the exit status and what was typed.
if [[ -n ${REPRISE_ZDOTDIR-} ]]; then ZDOTDIR=$REPRISE_ZDOTDIR; else unset ZDOTDIR; fi
[[ -r ${ZDOTDIR:-$HOME}/.zshenv ]] && source "${ZDOTDIR:-$HOME}/.zshenv"
[[ -o interactive ]] || return 0

__reprise_shims_first() {
  emulate -L zsh
  local shims=$REPRISE_INTEGRATION/reprise-shims
  [[ $path[1] == $shims ]] || path=($shims ${path:#$shims})
}

__reprise_run() { /bin/sh "$REPRISE_INTEGRATION/shell/launch.sh" "$@" }

# An alias for an agent's full path would bypass the shims.
__reprise_route_aliases() {
  emulate -L zsh
  local name program
  for name in ${(k)aliases}; do
    program=${${aliases[$name]%% *}//[\"\']/}
    if [[ $program == */* && " $REPRISE_AGENTS " == *" ${program:t} "* ]]; then
      aliases[$name]="__reprise_run $aliases[$name]"
    fi
  done
}

__reprise_prompt() {
  local last=$?
  emulate -L zsh
  local folder=$PWD
  [[ $folder == *[[:cntrl:]]* ]] && folder=
  [[ -n $__reprise_path ]] || __reprise_route_aliases
  __reprise_shims_first
  if [[ $PATH != $__reprise_path ]]; then
    typeset -g __reprise_path=$PATH
    printf '\e]7777;%s;path;%s\a' "$REPRISE_PANE" "${PATH//[[:cntrl:]]/}"
  fi
  printf '\e]7777;%s;prompt;%s;%s\a' "$REPRISE_PANE" $last "$folder"
}

__reprise_before_command() {
  emulate -L zsh
  export REPRISE_COMMAND="${3:0:4096}"
  # A function runs in this shell, whatever program shares its name.
  local name=${3%% *}
  if [[ $3 != *[$';&|\n']* ]] && (( ${+functions[$name]} )); then REPRISE_COMMAND=; fi
  __reprise_shims_first
  # A zsh that replaces this one is prepared as this one was.
  if [[ $3 == exec\ *(zsh|SHELL)* && $3 != *['<>']* && $ZDOTDIR != $REPRISE_INTEGRATION/* ]]; then
    [[ ${(t)ZDOTDIR} == *export* ]] || ZDOTDIR=
    export REPRISE_ZDOTDIR=$ZDOTDIR ZDOTDIR=$REPRISE_INTEGRATION/shell/zsh
  fi
}

typeset -ga precmd_functions preexec_functions
precmd_functions+=(__reprise_prompt)
preexec_functions+=(__reprise_before_command)
