@echo off
rem Posts a hook payload (standard input) to Reprise. Needs curl 8.3, which reads the token itself.
if not defined REPRISE_LAUNCH exit /b 0
curl.exe -q -s -m 2 --noproxy "*" --variable %%REPRISE_LAUNCH --expand-header "Authorization: Bearer {{REPRISE_LAUNCH}}" --data-binary @- "%REPRISE_HOOK_URL%" >NUL 2>&1
exit /b 0
