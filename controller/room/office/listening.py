"""Where the office's server listens. Any address but 127.0.0.1 needs TLS, and so sign-in."""

import ssl
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509

from controller.display.site import ON_LOOPBACK, Listening
from firmware_bridge.errors import BadInput


def listening(written: str, certificate: Path | None, key: Path | None) -> Listening:
    try:
        address = ip_address(ON_LOOPBACK.address if written == "localhost" else written)
    except ValueError:
        raise BadInput(
            "--listen takes one of this machine's IP addresses, or 0.0.0.0 for them all."
        ) from None
    if certificate is None:
        if key or str(address) != ON_LOOPBACK.address:
            raise BadInput(
                "Any address but 127.0.0.1 is served only by TLS, to people who sign in. Give"
                " --certificate and --key, and add each person with `doorcard room person add`."
            )
        return ON_LOOPBACK
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        tls.load_cert_chain(certificate, key, password="")  # never prompt: this runs as a service
        names = _names(x509.load_pem_x509_certificates(certificate.read_bytes())[0])
    except (ssl.SSLError, ValueError):
        raise BadInput(
            "--certificate and --key must be a certificate and its own key, as PEM files with no"
            " passphrase."
        ) from None
    except OSError as error:
        raise BadInput(f"The certificate or its key cannot be read: {error.strerror}.") from None
    own = () if address.is_unspecified else (str(address),)
    return Listening(str(address), (*names, *own, *ON_LOOPBACK.names), tls)


def _names(certificate: x509.Certificate) -> list[str]:
    """The names and addresses for which a browser accepts this certificate."""
    with suppress(x509.ExtensionNotFound):
        names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        hosts = x509.DNSName, x509.IPAddress
        return [str(name.value).lower() for name in names if isinstance(name, hosts)]
    return []
