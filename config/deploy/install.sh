#!/bin/sh
# Puts the files of this folder in their places, makes the three users and their folders, and enables
# the backups. It starts nothing, and is safe to run again. With DESTDIR set it only copies,
# into that folder.
set -eu
cd "$(dirname "$0")"

put() { install -D -m "$1" "$2" "${DESTDIR:-}$3"; }
put 644 doorcard.service        /etc/systemd/system/doorcard.service
put 644 doorcard-kiosk.service  /etc/systemd/system/doorcard-kiosk.service
put 644 doorcard-backup.service /etc/systemd/system/doorcard-backup.service
put 644 doorcard-backup.path    /etc/systemd/system/doorcard-backup.path
put 644 doorcard-backup.timer   /etc/systemd/system/doorcard-backup.timer
put 644 doorcard-uplink.service /etc/systemd/system/doorcard-uplink.service
put 644 doorcard-feed.socket    /etc/systemd/system/doorcard-feed.socket
put 644 doorcard-feed@.service  /etc/systemd/system/doorcard-feed@.service
put 644 sysusers.conf           /etc/sysusers.d/doorcard.conf
put 644 udev.rules              /etc/udev/rules.d/70-doorcard.rules
put 644 modprobe.conf           /etc/modprobe.d/doorcard.conf
put 644 chromium-policy.json    /etc/chromium/policies/managed/doorcard.json
put 644 kiosk.py                /usr/local/lib/doorcard/kiosk.py
put 644 sway.conf               /usr/local/lib/doorcard/sway.conf
put 644 no-controller.html      /usr/local/lib/doorcard/no-controller.html
put 755 doorcard.sh             /usr/local/bin/doorcard
[ -z "${DESTDIR:-}" ] || exit 0

systemd-sysusers /etc/sysusers.d/doorcard.conf
install -d -m 700 -o doorcard -g doorcard /var/lib/doorcard /var/backups/doorcard
systemctl daemon-reload
systemctl enable doorcard-backup.path doorcard-backup.timer
echo "Installed. Reboot, then run: doorcard init"
