# fish reads this through XDG_DATA_DIRS. It keeps the shims first on PATH, and tells Reprise the
# folder, the exit status and what was typed.
status is-interactive; and set -q REPRISE_PANE; or exit

# The start-up files get the PATH of a plain shell: mise, for one, orders PATH by what it finds there.
set -gx PATH (string match -v -- '*/reprise-shims' $PATH)

function __reprise_shims_first --on-variable PATH
    set -q __reprise_path; or return 0
    set -l shims "$REPRISE_INTEGRATION/reprise-shims"
    set -l rest (string match -v -- '*/reprise-shims' $PATH)
    # A name that other programs have too gets its shim only while it leads to the agent.
    for pair in (string split -n ' ' -- "$REPRISE_SHARED_NAMES")
        set -l names (string split = -- $pair)
        test -e "$shims[1]/$names[2]"; or continue
        for folder in $rest
            test -f "$folder/$names[1]" -a -x "$folder/$names[1]"; or continue
            command test "$folder/$names[1]" -ef "$folder/$names[2]"
            and set -a shims "$REPRISE_INTEGRATION/shared-names/$names[1]/reprise-shims"
            break
        end
    end
    set -l wanted $shims $rest
    # With no scope given, a PATH that was set for one command stays that command's.
    test "$PATH" = (string join : -- $wanted); or set PATH $wanted
end

function __reprise_run
    /bin/sh "$REPRISE_INTEGRATION/shell/launch.sh" $argv
end

# An alias for an agent's full path would bypass the shims. Only those named after an agent are
# looked at, since listing them all loads every function that fish has.
function __reprise_route_aliases
    for name in (string split ' ' -- $REPRISE_AGENTS)
        functions -q $name; or continue
        set -l body (functions $name | string match -r -- "^\s+(\S*/$name(?: .*)?) \\\$argv")[2]
        test -n "$body"; and alias $name "__reprise_run $body"
    end
end

function __reprise_prompt --on-event fish_prompt
    set -l last $status
    if not set -q __reprise_path
        # "reprise selftest" keeps what it types out of the user's history.
        set -q __REPRISE_SELFTEST; and source "$__REPRISE_SELFTEST/started.fish"
        set -g __reprise_path
        __reprise_route_aliases
        # Set in case the start-up files ended in zsh. Installers would write there.
        if test "$ZDOTDIR" = "$REPRISE_INTEGRATION/shell/zsh"
            set -e ZDOTDIR
            test -n "$REPRISE_ZDOTDIR"; and set -gx ZDOTDIR $REPRISE_ZDOTDIR
        end
    end
    __reprise_shims_first
    if test "$PATH" != "$__reprise_path"
        set -g __reprise_path "$PATH"
        printf '\e]7777;%s;path;%s\a' $REPRISE_PANE (string replace -ra '[[:cntrl:]]' '' -- "$PATH")
    end
    set -l folder $PWD
    string match -qr '[[:cntrl:]]' -- $folder; and set folder ''
    printf '\e]7777;%s;prompt;%s;%s\a' $REPRISE_PANE $last $folder
end

function __reprise_before_command --on-event fish_preexec
    set -gx REPRISE_COMMAND (string sub -l 4096 -- $argv[1] | string join ';')
    # A function, as every alias is, runs in this shell, whatever program shares its name.
    set -l name (string match -r -- '^([^\s;&|]+)[^;&|]*$' "$REPRISE_COMMAND")[2]
    functions -q -- "$name"; and set -gx REPRISE_COMMAND ''
    __reprise_shims_first
end
