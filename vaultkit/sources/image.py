"""Images are stored as they are. The agent looks at them, and its claims carry the anchor `image`."""

import re

from vaultkit.errors import Refused
from vaultkit.sources.source import Source

_OPENINGS = re.compile(rb"(?s)\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP|BM|II\*\0|MM\0\*|....ftyp|.{0,2000}<svg")


def read(data: bytes) -> Source:
    if not _OPENINGS.match(data):
        raise Refused("it is named as an image, and is not one.")
    return Source(data, "", "image")
