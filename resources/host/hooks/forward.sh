#!/bin/sh
# Posts an agent's hook payload (standard input) to Reprise. $1 is the agent's pid.
# It must never fail, print or take long: the agent waits for it.
[ -n "$REPRISE_LAUNCH" ] || exit 0
exec >/dev/null 2>&1
payload=$(cat)

# The token travels on a descriptor, because any user can read a process's arguments.
# A pipe for the payload would cost two more processes.
# In a container there is no address.
status=
[ -z "$REPRISE_HOOK_URL" ] || status=$(curl -q -s -m 2 --noproxy '*' -o /dev/null -w '%{http_code}' \
  -H @/dev/fd/3 --data-binary @- "$REPRISE_HOOK_URL" <<PAYLOAD 3<<HEADERS
$payload
PAYLOAD
Authorization: Bearer $REPRISE_LAUNCH
X-Reprise-Pid: $1
X-Reprise-Event: $$
Expect:
HEADERS
)
case $status in 2?? | 4??) exit 0 ;; esac

# Not delivered: leave it where the host looks before it plans.
umask 077
file="$REPRISE_SPOOL/$REPRISE_PANE.$$"
printf '%s %s %s\n%s' "$REPRISE_LAUNCH" "$1" "$$" "$payload" >"$file.part" &&
  mv "$file.part" "$file.event"
exit 0
