#!/bin/sh
# Posts an agent's hook payload (standard input) to Reprise. $1 is the agent's pid.
# It must never fail, print or take long: the agent waits for it.
[ -n "$REPRISE_LAUNCH" ] || exit 0
exec >/dev/null 2>&1

# In a container there is no address.
if [ -n "$REPRISE_HOOK_URL" ] && command -v curl; then
  # tee keeps the payload for the spool while curl is still loading, and the status follows it.
  # The token travels on a descriptor, because any user can read a process's arguments.
  said=$(
    exec 4>&1
    tee /dev/fd/4 | curl -q -s -m 2 --noproxy '*' -o /dev/null -w ' %{http_code}' \
      -H @/dev/fd/3 --data-binary @- "$REPRISE_HOOK_URL" 3<<HEADERS
Authorization: Bearer $REPRISE_LAUNCH
X-Reprise-Pid: $1
X-Reprise-Event: $$
Expect:
HEADERS
  )
  case $said in *' '[24][0-9][0-9]) exit 0 ;; esac
  payload=${said% [0-9][0-9][0-9]}
else
  payload=$(cat)
fi

# Not delivered: leave it where the host looks before it plans.
umask 077
file="$REPRISE_SPOOL/$REPRISE_PANE.$$"
printf '%s %s %s\n%s' "$REPRISE_LAUNCH" "$1" "$$" "$payload" >"$file.part" &&
  mv "$file.part" "$file.event"
exit 0
