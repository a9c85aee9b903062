
# Sent to a WSL distribution before the installer. WSL adds Windows' folders to PATH, and npm puts
# a script for sh beside each Windows command. Such an agent would keep its sessions on Windows,
# where the host cannot check them. The other folders stay, for `code` and `explorer.exe`.

# Arguments: the folder, then the agents' programs.
rp_has_windows_agent() (
  folder=$1
  shift
  for program; do
    [ -f "$folder/$program" ] || continue
    case $(wslpath -w "$folder") in [A-Za-z]:*) exit 0 ;; esac
    exit 1
  done
  exit 1
) </dev/null 2>/dev/null

# Arguments: the agents' programs.
rp_hide_windows_agents() {
  PATH=$(
    IFS=:
    set -f
    rp_kept=
    for rp_folder in $PATH; do
      rp_has_windows_agent "$rp_folder" "$@" || rp_kept=${rp_kept:+$rp_kept:}$rp_folder
    done
    printf %s "$rp_kept"
  )
}

