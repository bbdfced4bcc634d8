"""Fetch a URL within limits, and only from a public address unless the user allows otherwise."""

import contextlib
import http.client
import ipaddress
import socket
import threading
import time
from typing import NamedTuple
from urllib.parse import unquote, urljoin

import urllib3
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.util import Url, make_headers, parse_url

from vaultkit import __version__, config
from vaultkit.errors import Refused
from vaultkit.sources.source import check_size
from vaultkit.sources.urls import public_form

SECONDS = 60.0
REDIRECTS = 5
_CONNECT_SECONDS = 10.0
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


class Response(NamedTuple):
    data: bytes
    media_type: str
    url: str


def fetch(url: str, allow_private: bool) -> Response:
    deadline = time.monotonic() + SECONDS
    asked = public_form(url)
    try:
        for _ in range(REDIRECTS + 1):
            answer = _get(parse_url(url), allow_private, deadline)
            if isinstance(answer, Response):
                return answer
            url = urljoin(url, answer)
    except Refused as refusal:
        reason = refusal.message
    except (OSError, ValueError, urllib3.exceptions.HTTPError, http.client.HTTPException) as error:
        invalid = isinstance(error, urllib3.exceptions.LocationParseError)  # Its message repeats any password.
        reason = _late() if time.monotonic() >= deadline else "it is not a valid URL." if invalid else f"{error}."
    else:
        reason = f"it redirects more than the limit of {REDIRECTS} times."
    raise Refused(f"{asked} cannot be fetched: {reason} Nothing was filed.")


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else None
        if inner := ip.ipv4_mapped or ip.sixtofour or translated:
            return is_public(str(inner))
        if ip.is_site_local:
            return False
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


def _late() -> str:
    return f"it took longer than the limit of {SECONDS:g} seconds."


def _get(url: Url, allow_private: bool, deadline: float) -> Response | str:
    """The response, or where it redirects to."""
    if url.scheme not in ("http", "https") or not url.host:
        raise Refused("only http and https addresses are fetched.")
    host, port = url.host.strip("[]"), url.port or (443 if url.scheme == "https" else 80)
    addresses = [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    if not allow_private and not all(map(is_public, addresses)):
        raise Refused(
            f"{host} is not a public address. The user can allow that with --allow-private, or in config.toml."
        )
    basic = unquote(url.auth) if url.auth else None
    headers = {
        "Host": url.netloc or host,
        **make_headers(accept_encoding=True, user_agent=f"vaultkit/{__version__}", basic_auth=basic),
    }
    with contextlib.closing(_connect(addresses, port, host if url.scheme == "https" else None)) as connection:
        # A server that drips bytes never trips a time-out on one read.
        watchdog = threading.Timer(deadline - time.monotonic(), _hang_up, [connection.sock])
        watchdog.start()
        try:
            connection.timeout = SECONDS
            connection.request("GET", url.request_uri, headers=headers, preload_content=False)
            answer = _read(connection.getresponse(), url.url)
        finally:
            watchdog.cancel()
    if time.monotonic() >= deadline:
        raise Refused(_late())
    return answer


def _connect(addresses: list[str], port: int, tls_name: str | None) -> HTTPConnection:
    """Connect to an address that was checked, not to the name, which could resolve differently a second time."""
    address, *others = addresses[:3]
    connection = (
        HTTPSConnection(address, port, timeout=_CONNECT_SECONDS, server_hostname=tls_name)
        if tls_name
        else HTTPConnection(address, port, timeout=_CONNECT_SECONDS)
    )
    try:
        connection.connect()
    except urllib3.exceptions.ConnectTimeoutError:
        if not others:
            raise Refused("the server does not answer.") from None
        return _connect(others, port, tls_name)
    return connection


def _hang_up(connected: socket.socket) -> None:
    with contextlib.suppress(OSError):
        connected.shutdown(socket.SHUT_RDWR)


def _read(response: urllib3.BaseHTTPResponse, url: str) -> Response | str:
    with contextlib.closing(response):
        if location := response.get_redirect_location():
            return location
        if response.status != 200:
            raise Refused(f"the server answered HTTP {response.status}.")
        data = bytearray()
        size = response.length_remaining or 0
        while size <= config.MAX_SOURCE_BYTES and (chunk := response.read(config.MB)):
            data += chunk
            size = len(data)
        check_size("it", size, config.MAX_SOURCE_BYTES)
        return Response(bytes(data), response.headers.get("Content-Type", "").partition(";")[0].strip().lower(), url)
