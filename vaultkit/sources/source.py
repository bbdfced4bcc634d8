"""A source that has been read, and is ready to be filed."""

from dataclasses import dataclass

from vaultkit import config
from vaultkit.errors import Refused

# Parsed markup takes some twenty times its size in memory.
MAX_MARKUP_BYTES = 20 * config.MB


@dataclass(frozen=True)
class Source:
    """`data` goes into raw/ as it is. When `text` is `extracted`, not simply `data` as UTF-8, it is stored beside it.

    `origin` stands for the place that it came from, by which a later version is recognised. An image has no text.
    """

    data: bytes
    text: str
    type: str
    title: str = ""
    author: str = ""
    date: str = ""
    url: str = ""
    name: str = ""
    suffix: str = ""
    extracted: bool = False
    encoding: str = ""
    origin: str = ""


def check_size(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise Refused(f"{what} is larger than the limit of {limit // config.MB} MB.")
