"""Download one official file. No message here repeats a URL's query or a key."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

import requests

from onomast.core.errors import OnomastError

MAX_BYTES = 2_000_000_000
TIMEOUT_SECONDS = 180
BY_HAND = "Try again later, or download the file yourself and pass --file."


@dataclass(frozen=True)
class Address:
    """Where a file is published, and how its publisher wants a key, if at all."""

    host: str
    path: str
    query: dict[str, str] = field(default_factory=dict)
    key_variable: str | None = None
    key_header: str | None = None  # Without one, the key goes in the query.


def download(address: Address, target: Path, mirror: str | None = None) -> Path:
    """Save the whole file as `target`, from its publisher or from a mirror of the host."""
    query, headers = dict(address.query), {}
    if address.key_variable:
        key = os.environ.get(address.key_variable, "").strip()
        if not key or not key.isascii():
            raise OnomastError(
                f"This source needs a free API key from {address.host}. Put it in the environment "
                f"variable {address.key_variable}, or pass a file that you have with --file."
            )
        if address.key_header:
            headers[address.key_header] = key
        else:
            query["key"] = key
    base = (mirror or address.host).rstrip("/")
    host = urlsplit(base).hostname
    try:
        with requests.get(
            base + address.path,
            params=query,
            headers=headers,
            stream=True,
            timeout=TIMEOUT_SECONDS,
            # A redirect would carry the key elsewhere. It is also how the Census API refuses one.
            allow_redirects=not address.key_variable,
        ) as reply:
            _check_status(reply.status_code, host, address)
            _save(reply, target, host)
    except requests.RequestException as error:
        # The library's own message holds the URL, and so the key.
        is_cut = isinstance(error, requests.exceptions.ChunkedEncodingError)
        cause = "was cut off" if is_cut else f"failed ({type(error).__name__})"
        raise OnomastError(f"The download from {host} {cause}. {BY_HAND}") from None
    return target


def _check_status(status: int, host: str | None, address: Address) -> None:
    if address.key_variable and status in (302, 401, 403):
        raise OnomastError(f"{host} refused the API key. Check {address.key_variable}.")
    if status in (204, 404):
        raise OnomastError(
            f"{host} has nothing at {address.path} (HTTP {status}). Check that it is published "
            "for this year or state, or pass a file that you have with --file."
        )
    if status != 200:
        raise OnomastError(f"{host} answered HTTP {status}. {BY_HAND}")


def _save(reply: requests.Response, target: Path, host: str | None) -> None:
    with target.open("wb") as file:
        for chunk in reply.iter_content(1 << 20):
            if not file.tell() and chunk.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
                raise OnomastError(
                    f"{host} sent a web page in place of data, as it does for a bad API key "
                    f"or during an outage. {BY_HAND}"
                )
            file.write(chunk)
            if file.tell() > MAX_BYTES:
                raise OnomastError(f"{host} sent over 2 GB, more than any table that is expected.")
