"""A source that has been read, and is ready to be filed."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Source:
    """`data` goes into raw/ as it is. When `text` is not simply `data` as UTF-8, it is stored beside it."""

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
