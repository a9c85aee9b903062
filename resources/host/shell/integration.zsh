# Keeps the shims first on PATH, and tells Reprise the folder, the exit status and what was typed.
# The hooks are added after the user's start-up files, which therefore cannot see or remove them.

__reprise_shims_first() {
  emulate -L zsh
  local -a shims=($REPRISE_INTEGRATION/reprise-shims) rest=("${(@)path:#*/reprise-shims}") found
  local pair
  # A name that other programs have too gets its shim only while it leads to the agent.
  for pair in ${=REPRISE_SHARED_NAMES}; do
    [[ -e $shims[1]/${pair#*=} ]] || continue
    found=(${^rest}/${pair%=*}(N-*))
    if [[ $found[1] -ef $found[1]:h/${pair#*=} ]]; then
      shims+=($REPRISE_INTEGRATION/shared-names/${pair%=*}/reprise-shims)
    fi
  done
  # Setting PATH makes zsh forget where it found each command, so it is set only when it must be.
  [[ $PATH == ${(j.:.)shims}:${(j.:.)rest} ]] || path=($shims "${rest[@]}")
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

# These come last, after the hooks with which direnv and mise change PATH. Reading an rc file again
# may replace an array, so each hook puts back the others.
__reprise_stay_hooked() {
  emulate -L zsh
  typeset -ga precmd_functions preexec_functions chpwd_functions
  precmd_functions=(${precmd_functions:#__reprise_prompt} __reprise_prompt)
  preexec_functions=(${preexec_functions:#__reprise_before_command} __reprise_before_command)
  chpwd_functions=(${chpwd_functions:#__reprise_shims_first} __reprise_shims_first)
}

__reprise_prompt() {
  local last=$?
  emulate -L zsh
  local folder=$PWD
  [[ $folder == *[[:cntrl:]]* ]] && folder=
  __reprise_stay_hooked
  __reprise_shims_first
  if [[ $PATH != $__reprise_path ]]; then
    typeset -g __reprise_path=$PATH
    printf '\e]7777;%s;path;%s\a' "$REPRISE_PANE" "${PATH//[[:cntrl:]]/}" >/dev/tty
  fi
  printf '\e]7777;%s;prompt;%s;%s\a' "$REPRISE_PANE" $last "$folder" >/dev/tty
}

# A zsh that replaces this one, or that a terminal wrapper starts, is prepared as this one was.
__reprise_prepare_exec() {
  emulate -L zsh
  [[ $ZDOTDIR != $REPRISE_INTEGRATION/* ]] || return 0
  typeset -g __reprise_zdotdir=$(typeset -p ZDOTDIR 2>/dev/null)
  [[ ${(t)ZDOTDIR} == *export* ]] || ZDOTDIR=
  export REPRISE_ZDOTDIR=$ZDOTDIR ZDOTDIR=$REPRISE_INTEGRATION/shell/zsh
}

__reprise_before_command() {
  emulate -L zsh
  # zsh gives the commands of a list on separate lines.
  export REPRISE_COMMAND="${${3:0:4096}//$'\n'/;}"
  # A function runs in this shell, whatever program shares its name.
  local name=${3%% *}
  if [[ $3 != *[$';&|\n']* ]] && (( ${+functions[$name]} )); then REPRISE_COMMAND=; fi
  __reprise_stay_hooked
  __reprise_shims_first
  if [[ $3 == exec\ *(zsh|SHELL)* && $3 != *['<>']* ]]; then __reprise_prepare_exec; fi
}

# Runs before a start-up command that holds "exec", and before the command after it, in case the
# shell is still there.
__reprise_around_exec() {
  emulate -L zsh
  if (( ${+__reprise_zdotdir} )); then
    unset ZDOTDIR
    eval $__reprise_zdotdir
    unset __reprise_zdotdir
  fi
  path=("${(@)path:#*/reprise-shims}")
  typeset -g __reprise_watched='exec '
  [[ $1 == (|*[[:space:]])exec\ [^\<\>0-9{]* ]] || return 0
  __reprise_watched=
  __reprise_shims_first
  # A multiplexer's shells outlive the pane.
  [[ $1 == *(ZDOTDIR|exec*[\ /](tmux|screen|zellij))* ]] || __reprise_prepare_exec
}

__reprise_begin() {
  local last=$?
  typeset -g __reprise_has_begun=1
  # "reprise selftest" keeps what it types out of the user's history.
  [[ -z ${__REPRISE_SELFTEST-} ]] || . "$__REPRISE_SELFTEST/started.sh"
  __reprise_around_exec ''
  __reprise_route_aliases
  __reprise_prompt
  return $last
}

# The start-up files get the PATH of a plain shell: mise, for one, orders PATH by what it finds there.
__reprise_around_exec ''
# The trap takes itself away, and so leaves alone a trap with which the user has replaced it.
trap 'if [[ -n ${__reprise_has_begun-} ]]; then
  trap - DEBUG
elif [[ ${ZSH_DEBUG_CMD-} == *$__reprise_watched* ]]; then
  __reprise_around_exec "${ZSH_DEBUG_CMD-}"
fi' DEBUG
sched +0 __reprise_begin
