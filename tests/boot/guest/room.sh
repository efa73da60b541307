#!/bin/sh
# The machine has no network, so it is given a room of its own, which it starts only when asked.
set -eux
DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends iproute2 postgresql
systemctl disable postgresql
sed -i '1i local room postgres peer\nlocal room all scram-sha-256' /etc/postgresql/*/main/pg_hba.conf
/opt/doorcard/bin/pip install 'psycopg[binary]'
