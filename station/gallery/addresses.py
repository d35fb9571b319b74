"""The addresses of the receivers of events, and their credentials. No message quotes either."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self
from urllib.parse import quote, unquote, urlsplit

from station.errors import GalleryError
from station.gallery.names import MAX_TEXT

WEBHOOK, MQTT = KINDS = ("webhook", "mqtt")
"""The kinds of receiver. Each is also the name of the setting that holds its address."""

_PORTS = {WEBHOOK: {"https": 443, "http": 80}, MQTT: {"mqtts": 8883, "mqtt": 1883}}
_TITLES = {WEBHOOK: "The webhook's address", MQTT: "The MQTT broker's address"}
_DEFAULT_TOPIC = "station/events"


@dataclass(frozen=True)
class Address:
    """The parts of `scheme://user:password@host:port/path`."""

    host: str
    port: int
    is_encrypted: bool
    user: str
    password: str = field(repr=False)
    target: str = field(repr=False)
    """A webhook's path and query, which are often secret too, or an MQTT topic."""

    @classmethod
    def parse(cls, kind: str, url: str) -> Self:
        """Raises `GalleryError` if `url` cannot be the address of that `kind` of receiver."""
        title, ports = _TITLES[kind], _PORTS[kind]
        if not url.lower().startswith(tuple(f"{scheme}://" for scheme in ports)):
            raise GalleryError(f"{title} must start with {':// or '.join(ports)}://.")
        try:
            parts = urlsplit(url)
            host, port = (parts.hostname or "").encode("idna").decode(), parts.port
        except ValueError:
            host, port = "", None
        if not host or port == 0 or " " in host or not url.isprintable() or "#" in url:
            raise GalleryError(
                f"{title} has no valid host and port, or has a # in it. "
                "In a password, write / as %2F, ? as %3F and # as %23."
            )
        if kind == WEBHOOK:
            path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
            target = quote(path, safe="%/?:@!$&'()*+,;=[]")
        else:
            target = unquote(parts.path).strip("/") or _DEFAULT_TOPIC
            is_plain = target.isprintable() and not {*target} & {*"+#@"} and target[0] != "$"
            if parts.query or not is_plain:
                raise GalleryError(f"{title} may end in a topic, but with none of + # @ ? $ in it.")
        user, password = unquote(parts.username or ""), unquote(parts.password or "")
        return cls(
            host, port or ports[parts.scheme], parts.scheme[-1] == "s", user, password, target
        )


def checked_address(kind: str, url: str) -> str:
    """`url` as a setting holds it. Nothing stands for no receiver."""
    if url := url.strip():
        Address.parse(kind, url)
    return url


def checked_secret(secret: str) -> str:
    """A signing secret as Standard Webhooks spells it, or nothing."""
    if secret and not (
        re.fullmatch("whsec_[A-Za-z0-9+/]{32,86}={0,2}", secret) and len(secret) % 4 == 2
    ):
        raise GalleryError("A webhook's secret is whsec_ and then 24 to 64 bytes in base64.")
    return secret


def checked_certificate(text: str) -> str:
    """The PEM certificates in `text`, without any private key that stands beside them."""
    found = re.findall(
        r"-----BEGIN CERTIFICATE-----[\sA-Za-z0-9+/=]+-----END CERTIFICATE-----", text, re.ASCII
    )
    if text.strip() and not found:
        raise GalleryError("That is no certificate in PEM, which starts -----BEGIN CERTIFICATE.")
    return "\n".join(found)


def read_certificate(path: Path) -> str:
    """The certificates in a file, which may be PEM or DER, as the setting holds them."""
    from cryptography import x509
    from cryptography.hazmat.primitives.serialization import Encoding

    with path.open("rb") as file:
        content = file.read(MAX_TEXT + 1)
    if len(content) > MAX_TEXT:
        raise GalleryError(f"{path.name} is too large for a certificate: the limit is 20 kB.")
    try:
        is_pem = b"-----BEGIN" in content
        found = (
            x509.load_pem_x509_certificates(content)
            if is_pem
            else [x509.load_der_x509_certificate(content)]
        )
    except ValueError:
        raise GalleryError(f"{path.name} holds no certificate.") from None
    return "".join(one.public_bytes(Encoding.PEM).decode() for one in found)


def with_login(url: str, user: str, password: str) -> str:
    """A valid `url` with this user and password, or with none if both are empty."""
    parts = urlsplit(url)
    login = quote(user, safe="") + (f":{quote(password, safe='')}" if password else "")
    place = parts.netloc.rpartition("@")[2]
    return parts._replace(netloc=f"{login}@{place}" if login else place).geturl()
