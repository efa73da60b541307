#!/bin/sh
# Stands for step 1 of the manual: gives Debian what Raspberry Pi OS and its Imager would.
set -eux
useradd --create-home --shell /bin/bash --groups adm pi
echo 'pi ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/pi
echo table >/etc/hostname
mkdir -p /boot/firmware

# The virtual machine's UART has no console on it, and is always on.
ln -s /bin/true /usr/local/bin/raspi-config
# Only Raspberry Pi's archive has liblgpio. An empty package takes its place.
mkdir -p /tmp/empty/DEBIAN
printf '%s\n' 'Package: liblgpio-dev' 'Version: 0' 'Architecture: all' 'Maintainer: none' \
    'Description: empty' >/tmp/empty/DEBIAN/control
dpkg-deb --build /tmp/empty /tmp/empty.deb
dpkg --install /tmp/empty.deb

# Without recommended packages, so that the manual's own list is shown to be enough.
printf '%s\n' 'APT::Get::Assume-Yes "true";' 'APT::Install-Recommends "false";' \
    >/etc/apt/apt.conf.d/unattended
mkdir -p /etc/initramfs-tools/conf.d
echo MODULES=list >/etc/initramfs-tools/conf.d/small
apt-get update
apt-get install initramfs-tools
printf '%s\n' virtio_blk ext4 crc32c_generic virtio_gpu >>/etc/initramfs-tools/modules
apt-get install linux-image-arm64 xz-utils

# An emulated processor can take a minute to check a module's signature. So only the modules that are
# needed are kept, and each loses the mark at its end that says it is signed.
kernel=$(ls /usr/lib/modules)
modprobe --all --show-depends --set-version "$kernel" autofs4 cdc_acm crc32c_generic evdev ext4 \
    dummy uinput usbserial videodev virtio_blk virtio_gpu virtio_rng |
    awk '$1 == "insmod" {print $2}' | sort -u | xargs unxz
find /usr/lib/modules -name '*.ko.xz' -delete
find /usr/lib/modules -name '*.ko' -exec truncate --size=-28 {} +
depmod "$kernel"
update-initramfs -u
echo '/dev/vda / ext4 defaults,noatime 0 1' >/etc/fstab
