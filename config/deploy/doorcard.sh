#!/bin/sh
# Runs a command as the table's user, on the table's data.
exec sudo -u doorcard env DOORCARD_DATA=/var/lib/doorcard /opt/doorcard/bin/doorcard "$@"
