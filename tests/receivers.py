"""Receivers of events on the loopback interface: an HTTP server, and a private Mosquitto."""

import getpass
import ipaddress
import json
import os
import shutil
import socket
import ssl
import subprocess
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from paho.mqtt.client import Client, MQTTv5
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.subscribeoptions import SubscribeOptions

HOST = "127.0.0.1"
MOSQUITTO = shutil.which("mosquitto") or shutil.which("mosquitto", path="/usr/sbin:/usr/local/sbin")


def eventually(condition, seconds=60):
    """What `condition` returns, once that is true."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.005)
    return value


def make_certificate(folder):
    """Writes a self-signed certificate for the loopback address, and returns it with its key."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "test receiver")])
    names = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(HOST))])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1)
        .not_valid_before(now - timedelta(1))
        .not_valid_after(now + timedelta(1))
        .add_extension(names, critical=False)
        .add_extension(x509.BasicConstraints(ca=True, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem, paths = serialization.Encoding.PEM, (folder / "receiver.crt", folder / "receiver.key")
    paths[0].write_bytes(certificate.public_bytes(pem))
    plain = serialization.NoEncryption()
    paths[1].write_bytes(key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain))
    return paths


@dataclass
class Request:
    path: str
    headers: dict
    body: bytes
    at: float
    status: int | None = None

    @property
    def event(self):
        return json.loads(self.body)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        length = int(self.headers["Content-Length"])
        if len(body := self.rfile.read(length)) < length:
            return
        request = Request(self.path, dict(self.headers), body, time.monotonic())
        self.server.requests.append(request)
        request.status = self.server.answer(request.event)
        if request.status:
            self.send_response(request.status)
            self.send_header("Location", f"{self.server.url}/moved")
            self.end_headers()

    def log_message(self, *details):
        pass

    def handle(self):
        with suppress(OSError):
            super().handle()


class WebServer(ThreadingHTTPServer):
    """`answer(event)` gives the status, or None to hang up without one."""

    def __init__(self, certificate=None):
        super().__init__((HOST, 0), _Handler)
        self.requests, self.answer, self._ended = [], lambda event: 204, threading.Event()
        self.url = f"http{'s' if certificate else ''}://{HOST}:{self.server_port}/hook"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*certificate)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def hang(self, event):
        """An `answer` that never comes."""
        self._ended.wait()

    @property
    def events(self):
        """Those that it accepted."""
        return [request.event for request in list(self.requests) if request.status == 204]

    def wait_for(self, count):
        eventually(lambda: len(self.events) >= count)
        return self.events

    def __exit__(self, *exception):
        self._ended.set()
        self.shutdown()
        self.server_close()


class Mosquitto:
    """The user `desk` may publish below station/ and homeassistant/, and `listener` reads all."""

    # On Windows, mosquitto_passwd does not get its arguments in UTF-8.
    PASSWORD = "p@ss/w:rd#" if os.name == "nt" else "p@ss/w:rd#é"
    IN_URL = quote(PASSWORD, safe=":")

    def __init__(self, folder):
        self.certificate, key = make_certificate(folder)
        with socket.create_server((HOST, 0)) as one, socket.create_server((HOST, 0)) as other:
            self.port, self.tls_port = one.getsockname()[1], other.getsockname()[1]
        self.url = f"mqtt://desk:{self.IN_URL}@{HOST}:{self.port}"
        self.tls_url = f"mqtts://desk:{self.IN_URL}@{HOST}:{self.tls_port}"
        passwords, rules, self._config = (folder / name for name in ("passwords", "acl", "conf"))
        passwords.touch(0o600)
        for user in ("desk", "listener"):
            subprocess.run(["mosquitto_passwd", "-b", passwords, user, self.PASSWORD], check=True)
        rules.write_text(
            "user desk\ntopic write station/#\ntopic write homeassistant/#\n"
            "user listener\ntopic read #\n"
        )
        self._config.write_text(
            f"user {getpass.getuser()}\npassword_file {passwords}\nacl_file {rules}\n"
            f"persistence true\npersistence_location {folder}/\nlog_type error\n"
            f"max_queued_messages 0\n"
            f"set_tcp_nodelay true\nlistener {self.port} {HOST}\nlistener {self.tls_port} {HOST}\n"
            f"certfile {self.certificate}\nkeyfile {key}\n"
        )
        self._clients, self._held = [], ExitStack()
        self.start()

    def start(self):
        def is_listening():
            assert self._process.poll() is None, "Mosquitto did not start."
            with socket.socket() as probe:
                return probe.connect_ex((HOST, self.tls_port)) == 0

        self._held.close()
        self._process = subprocess.Popen([MOSQUITTO, "-c", self._config])
        eventually(is_listening)

    def stop(self):
        for client in self._clients:
            client.disconnect()
            client.loop_stop()
        self._clients.clear()
        self._process.terminate()
        self._process.wait()
        # Or else the system may give a port to another program, or to a client as its own end.
        for port in (self.port, self.tls_port):
            held = self._held.enter_context(socket.socket())
            held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            held.bind((HOST, port))

    def listen(self, topic, *, session=""):
        """A list that fills with the messages. A named `session` outlasts a restart."""
        messages, subscribed = [], threading.Event()
        client = Client(CallbackAPIVersion.VERSION2, session, protocol=MQTTv5)
        client.username_pw_set("listener", self.PASSWORD)
        client.on_message = lambda client, data, message: messages.append(message)
        client.on_subscribe = lambda *details: subscribed.set()
        lasting = Properties(PacketTypes.CONNECT)
        lasting.SessionExpiryInterval = 600
        client.connect(HOST, self.port, clean_start=not session, properties=lasting)
        client.subscribe(topic, options=SubscribeOptions(qos=1, retainAsPublished=True))
        client.loop_start()
        self._clients.append(client)
        assert subscribed.wait(60)
        return messages

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stop()
        self._held.close()
