#!/bin/sh
# A stand-in for adb that opens no socket. Tests link to it from a scratch folder, and steer it with
# the files that they put beside the link:
#
#   devices              the lines of `adb devices`
#   listening            the one address at which `adb connect` finds a device
#   raw, png, shell-png  what each kind of screencap prints; it fails without its file
#   displays, raw-ID     the list of displays, and what screencap prints of each
#   delay                the seconds that screencap takes
#   keep-alive           MuMu's setting
#   stderr               printed by every command
#   hang                 screencap never answers, and writes its process id to `hung`
#   server               `adb devices` leaves a process behind that holds its pipes until the folder goes
#
# Every command line is added to `calls`, and the last working folder is in `folder`.
cd "$(dirname "$0")" || exit 1
echo "$OLDPWD" >folder
echo "$*" >>calls
[ -f stderr ] && cat stderr >&2

if [ "$1" = -s ]; then
    grep -q "^$2[[:space:]]*device" devices || { echo "error: device '$2' not found" >&2; exit 1; }
    shift 2
fi

screencap() {
    [ -f hang ] && echo $$ >hung && exec sleep 60
    [ -f delay ] && sleep "$(cat delay)"
    [ -f "$1" ] && exec cat "$1"
    [ -f stderr ] || echo "error: closed" >&2
    exit 1
}

case $* in
    "devices -l")
        [ -f server ] && { while [ -f server ]; do sleep 1; done & }
        echo "List of devices attached"
        cat devices ;;
    "connect $(cat listening 2>/dev/null)") printf '%s\tdevice\n' "$2" >devices ;;
    "connect "*) echo "cannot connect to $2" ;;
    "disconnect "*) : >devices ;;
    "shell getprop nemud.app_keep_alive") cat keep-alive 2>/dev/null || echo ;;
    "exec-out screencap") screencap raw ;;
    "exec-out screencap -d "*[0-9]) screencap "raw-$4" ;;
    "shell dumpsys SurfaceFlinger --display-id") cat displays 2>/dev/null ;;
    "exec-out screencap -p") screencap png ;;
    "shell screencap -p") screencap shell-png ;;
    *) echo "adb: unknown command $1" >&2; exit 1 ;;
esac
