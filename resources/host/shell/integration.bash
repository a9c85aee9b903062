# Keeps the shims first on PATH, and tells Reprise the folder, the exit status and what was typed.
# It adds one prompt command and a DEBUG trap. The user's own trap is not run for commands and
# functions whose names start with __reprise_prompt.

# In the environment, this makes a bash that was given no --rcfile load this file at its first prompt.
__reprise_seed='eval "${__reprise_seeded-${REPRISE_BASH_START-}}"'
__reprise_seeded=

# Git Bash has paths of its own, and Reprise has Windows's.
__reprise_home=$REPRISE_INTEGRATION
__reprise_cygpath=
if [[ $OSTYPE == msys* || $OSTYPE == cygwin* ]]; then
  __reprise_cygpath=/usr/bin/cygpath
  __reprise_home=$("$__reprise_cygpath" -u "$REPRISE_INTEGRATION")
fi

# bash-preexec takes no notice of a command whose output is redirected.
__reprise_entry='{ eval "${__reprise_prompt_hook-}"; } >/dev/null 2>&1'
# A function cannot see the DEBUG trap, so the trap is read out here.
__reprise_prompt_hook='__reprise_prompt || __reprise_prompt_chain "$(trap -p DEBUG)"'

__reprise_drop_shims() {
  local rest=${PATH-}: kept=
  while [[ -n $rest ]]; do
    [[ ${rest%%:*} == */reprise-shims ]] || kept=$kept:${rest%%:*}
    rest=${rest#*:}
  done
  PATH=${kept#:}
}

# Whether the first program called $1 is the same file as the program called $2 beside it.
__reprise_is_same_program() {
  local rest=$PATH: folder
  while [[ -n $rest ]]; do
    folder=${rest%%:*} rest=${rest#*:}
    if [[ $folder != */reprise-shims && -f ${folder:-.}/$1 && -x ${folder:-.}/$1 ]]; then
      [[ ${folder:-.}/$1 -ef ${folder:-.}/$2 ]]
      return
    fi
  done
  return 1
}

__reprise_shims_first() {
  [[ ${PATH-} != "${__reprise_checked_path-}" ]] || return 0
  local shims=$__reprise_home/reprise-shims pair IFS=' '
  # A name that other programs have too gets its shim only while it leads to the agent.
  for pair in ${REPRISE_SHARED_NAMES-}; do
    if [[ -e $REPRISE_INTEGRATION/reprise-shims/${pair#*=} ]] && __reprise_is_same_program "${pair%=*}" "${pair#*=}"; then
      shims=$shims:$__reprise_home/shared-names/${pair%=*}/reprise-shims
    fi
  done
  # Setting PATH makes bash forget where it found each command, so it is set only when it must be.
  if [[ ${PATH-} != "$shims":* || ${PATH#"$shims"} == */reprise-shims* ]]; then
    __reprise_drop_shims
    PATH=$shims:$PATH
  fi
  __reprise_checked_path=$PATH
}

__reprise_drop_seed() {
  local rest=${PROMPT_COMMAND-} newline=$'\n'
  [[ $rest == *"$__reprise_seed"* ]] || return 0
  if [[ ${PROMPT_COMMAND[*]} == "$__reprise_seed" ]]; then
    unset PROMPT_COMMAND
  else
    [[ $rest != "$__reprise_seed" ]] || rest=
    rest=${rest//"$__reprise_seed"[;$newline]/}
    # printf, because the variable may be read-only.
    printf -v PROMPT_COMMAND %s "${rest//[;$newline]"$__reprise_seed"/}"
  fi
}

if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
  # Each element of the array starts with the last command's own $?, $_ and PIPESTATUS. The first
  # element, which is all that "$PROMPT_COMMAND" shows, stays the user's.
  __reprise_stay_in_prompt() {
    [[ ${PROMPT_COMMAND[*]-} != *"$__reprise_entry"* ]] || return 0
    local index=0
    for index in "${!PROMPT_COMMAND[@]}"; do :; done
    printf -v "PROMPT_COMMAND[$((index + 1))]" %s "$__reprise_entry"
  }
else
  __reprise_prompt_status() {
    __reprise_status=$?
    return "$__reprise_status"
  }

  # There is one string, in which the user's commands overwrite the status, so that is saved first.
  __reprise_stay_in_prompt() {
    local first=$'__reprise_prompt_status "$_"\n' rest=${PROMPT_COMMAND-}
    [[ $rest == *"$__reprise_entry"* ]] || rest=${rest:+$rest$'\n'}$__reprise_entry
    rest=${rest//"$first"/}
    # bash-preexec must come first, and saves the status itself.
    if [[ $rest == __bp_precmd_invoke_cmd* ]]; then first= __reprise_status=${__bp_last_ret_value-0}; fi
    printf -v PROMPT_COMMAND %s "$first$rest"
    export -n PROMPT_COMMAND
  }
fi

# Fails if the DEBUG trap did not run just before: the user, or a framework, has replaced it.
__reprise_prompt() {
  local status=$? folder=$PWD
  [[ $folder != *[[:cntrl:]]* ]] || folder=
  __reprise_stay_in_prompt
  status=${__reprise_status-$status}
  __reprise_shims_first
  if [[ $PATH != "${__reprise_path-}" ]]; then
    __reprise_path=$PATH
    local path=$PATH
    [[ -z $__reprise_cygpath ]] || path=$("$__reprise_cygpath" -wp "$PATH")
    printf '\e]7777;%s;path;%s\a' "$REPRISE_PANE" "${path//[[:cntrl:]]/}" >/dev/tty
  fi
  if [[ -n $__reprise_cygpath && -n $folder ]]; then
    # Starting a program is slow there, so the answer is kept.
    [[ $folder == "${__reprise_folder-}" ]] || __reprise_windows_folder=$("$__reprise_cygpath" -w "$folder")
    __reprise_folder=$folder folder=$__reprise_windows_folder
  fi
  printf '\e]7777;%s;prompt;%s;%s\a' "$REPRISE_PANE" "$status" "$folder" >/dev/tty
  # Programs may come and go before the next command.
  __reprise_checked_path=
  export REPRISE_COMMAND=
  [[ -n ${__reprise_is_trapped-} ]] && __reprise_is_trapped=
}

# $1 is the trap's own $1. "$_" comes last, so that "$_" is the same afterwards.
__reprise_before_command() {
  local status=$? command=$BASH_COMMAND
  if [[ ${FUNCNAME[*]}$command == *__reprise_prompt* ]]; then
    [[ $command != eval* ]] || __reprise_is_trapped=1
    return "$status"
  fi
  # bash-preexec runs a trap that it has taken over only once for each line, and passes it the line.
  [[ ${FUNCNAME[1]-} != __bp_original_debug_trap ]] || command=${1//$'\n'/;}
  # A function runs in this shell, whatever program shares its name.
  if [[ $command != *[$';&|\n']* || $command == "$BASH_COMMAND" ]] && declare -F -- "${command%% *}" >/dev/null; then
    command=
  fi
  export REPRISE_COMMAND=${command:0:4096}
  __reprise_shims_first
  __reprise_stay_in_prompt
  # A shell that replaces this one is prepared as this one was.
  case $command in
    exec\ *bash* | exec\ *zsh* | exec\ *SHELL*)
      if [[ $command != *['<>']* && ${ZDOTDIR-} != "$REPRISE_INTEGRATION"/* ]]; then
        export REPRISE_ZDOTDIR=${ZDOTDIR-} ZDOTDIR=$REPRISE_INTEGRATION/shell/zsh
        unset PROMPT_COMMAND && export PROMPT_COMMAND=$__reprise_seed
      fi
      ;;
  esac
  return "$status"
}

# $1 is what `trap -p DEBUG` prints. The user's trap runs first, and its status stays the trap's.
__reprise_prompt_chain() {
  eval "set -- $1"
  local ours='__reprise_before_command "${1-}" "$_" && : "$_"; } 2>/dev/null' theirs=${3-}
  if [[ -z $theirs ]]; then
    trap -- '{ : "$_"; '"$ours" DEBUG
    return
  fi
  # One line where that is safe, since old versions of bash-preexec garble a trap of several.
  [[ $theirs != *[$'#\n']* ]] || theirs=$theirs$'\n'
  trap -- 'case ${FUNCNAME[*]-}$BASH_COMMAND in *__reprise_prompt*) ;; *) '"$theirs ;; esac; { $ours" DEBUG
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

# The start-up files get the PATH and PROMPT_COMMAND of a plain shell: mise, for one, orders PATH by
# what it finds there. Only a program that they exec, such as a terminal wrapper, gets Reprise's.
__reprise_exec='PATH=$__reprise_home/reprise-shims:$PATH PROMPT_COMMAND=${__reprise_seed-} exec'
__reprise_step_aside() {
  __reprise_drop_shims
  __reprise_drop_seed
  alias exec="$__reprise_exec"
}

# Runs after the start-up files. $1 is their status, and $2 what `trap -p DEBUG` prints.
__reprise_prompt_begin() {
  [[ $(alias exec) != *__reprise_seed* ]] || unalias exec
  # "reprise selftest" keeps what it types out of the user's history.
  [[ -z ${__REPRISE_SELFTEST-} ]] || . "$__REPRISE_SELFTEST/started.sh"
  __reprise_drop_seed
  __reprise_stay_in_prompt
  __reprise_shims_first
  __reprise_route_aliases
  # With no trap yet, ours waits for the prompt, by when bash-preexec has set its own. It cannot
  # wait if PROMPT_COMMAND is read-only.
  [[ -z $2 && ${PROMPT_COMMAND[*]-} == *"$__reprise_entry"* ]] || __reprise_prompt_chain "$2"
  # Set in case the start-up files ended in zsh. Installers would write there.
  if [[ ${ZDOTDIR-} == "$REPRISE_INTEGRATION"/* ]]; then
    if [[ -n ${REPRISE_ZDOTDIR-} ]]; then ZDOTDIR=$REPRISE_ZDOTDIR; else unset ZDOTDIR; fi
  fi
  return "$1"
}
