#!/bin/sh
# What the checks need in the machine: a login that stands for SSH, and the missing input devices.
set -eux
here=$(dirname "$0")

cat >/etc/systemd/system/login.service <<END
[Unit]
After=systemd-user-sessions.service systemd-logind.service
[Service]
ExecStart=/sbin/agetty --autologin pi --noissue hvc1 dumb
Restart=always
[Install]
WantedBy=multi-user.target
END
cat >>/home/pi/.profile <<'END'
stty -echo -onlcr cols 200
export SYSTEMD_PAGER= SYSTEMD_COLORS=0
PS1='<<$?>>'
# ask PATH [JSON]: the table's answer, with no program to start.
ask() {
    local method=${2:+POST}
    exec 3<>/dev/tcp/127.0.0.1/8078 || return
    printf '%s\r\n' "${method:-GET} $1 HTTP/1.0" 'Host: 127.0.0.1:8078' \
        'Content-Type: application/json' "Content-Length: ${#2}" '' >&3
    printf %s "$2" >&3
    cat <&3
}
END

cat >/etc/systemd/system/inputs.service <<END
[Unit]
Wants=modprobe@uinput.service
After=modprobe@uinput.service
[Service]
ExecStart=/usr/bin/python3 $here/inputs.py
[Install]
WantedBy=multi-user.target
END
systemctl enable login inputs

# A display that is unplugged through sysfs lacks the mark that sway waits for.
echo 'SUBSYSTEM=="drm", ACTION=="change", ENV{HOTPLUG}="1"' >/etc/udev/rules.d/99-hotplug.rules

# There is no GPU, and on an emulated processor Chromium takes minutes to start.
cat >/etc/chromium.d/emulated <<'END'
export CHROMIUM_FLAGS="$CHROMIUM_FLAGS --disable-gpu --in-process-gpu --disable-gpu-watchdog"
export CHROMIUM_FLAGS="$CHROMIUM_FLAGS --disable-hang-monitor --ipc-connection-timeout=900"
END
sed -i 's/^STARTING = 60.0/STARTING = 900.0/' /opt/doorcard/lib/*/*/doorcard_config/deploy/kiosk.py
# With a pointer drawn into the picture, a screenshot would show it.
printf '%s\n' WLR_RENDERER=pixman WLR_NO_HARDWARE_CURSORS=1 >>/etc/environment

# Everything is slow to start here. The watchdog keeps its own time.
mkdir -p /etc/systemd/system.conf.d
printf '%s\n' [Manager] DefaultTimeoutStartSec=900 DefaultDeviceTimeoutSec=900 \
    >/etc/systemd/system.conf.d/emulated.conf
