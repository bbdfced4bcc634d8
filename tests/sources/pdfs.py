"""A tiny writer of PDFs for tests."""

# The font's codes 1 and 2 draw ligatures, as in typeset papers.
_FONT = b"<</Type/Font/Subtype/Type1/BaseFont/Times-Roman/Encoding<</Differences[1/fi/fl]>>>>"
_LIGATURES = str.maketrans("ﬁﬂ", "\x01\x02")


def page(*columns, header="", footer=""):
    """The drawing commands for columns of text, side by side."""
    blocks = [(50, 760, header), *((50 + 270 * n, 720, text) for n, text in enumerate(columns)), (300, 40, footer)]
    return "".join(f"BT /F 10 Tf 12 TL {x} {y} Td {_lines(text)} ET\n" for x, y, text in blocks if text).encode()


def scan():
    return b"q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q"


def pdf(*pages, locked=False, **metadata):
    info = "".join(f"/{key}<feff{value.encode('utf-16-be').hex()}>" for key, value in metadata.items())
    kids = " ".join(f"{5 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]/MediaBox[0 0 612 792]>>".encode(),
        _FONT,
        f"<<{info}>>".encode(),
    ]
    for commands in pages:
        objects += [
            b"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>" % (len(objects) + 2),
            b"<</Length %d>>stream\n%s\nendstream" % (len(commands), commands),
        ]
    data, table = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    lock = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%s>/U<%s>>>/ID[<00><00>]" % (b"ab" * 32, b"cd" * 32)
    trailer = b"trailer\n<</Size %d/Root 1 0 R/Info 4 0 R%s>>\n" % (len(objects) + 1, lock * locked)
    return data + table + trailer + b"startxref\n%d\n%%%%EOF\n" % len(data)


def _lines(text):
    return " ".join(f"<{line.translate(_LIGATURES).encode('ascii').hex()}> Tj T*" for line in text.split("\n"))
