"""What the webhook and MQTT share: whom TLS trusts, and words for a connection that failed."""

import socket
import ssl
from functools import lru_cache

import certifi

from station.app.events.transport import DeliveryError


@lru_cache(maxsize=2)
def tls_context(certificate: str) -> ssl.SSLContext:
    """Trusts the system's authorities, the public ones, and `certificate` (PEM) if there is one."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())  # Python on macOS finds none of the system's.
    if certificate:
        try:
            context.load_verify_locations(cadata=certificate)
        except ssl.SSLError:
            raise DeliveryError("The trusted certificate is damaged; choose it again.") from None
    # From Python 3.13 on, this would turn away most home-made authorities over a missing field.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context


def unreachable(title: str, error: OSError) -> DeliveryError:
    """`error` as a sentence about the receiver that `title` names."""
    if isinstance(error, ssl.SSLCertVerificationError):
        cause = f"has a certificate that is not trusted: {error.verify_message.rstrip('.')}"
    elif isinstance(error, ssl.SSLError):
        cause = "does not speak TLS on that port"
    elif isinstance(error, socket.gaierror):
        cause = "cannot be found: check the host's name"
    elif isinstance(error, TimeoutError):
        cause = "did not answer in time"
    else:
        cause = f"cannot be reached: {(error.strerror or 'it hung up').lower()}"
    return DeliveryError(f"{title} {cause}.")
