"""Small PDF and Word files, written out by hand."""

import io

import docx

PICTURE = object()
"""In place of a page's lines: a scanned page."""

RULES = """# 青松基金投资者规则

## 第一章 合格投资者

第一条 合格投资者是指净资产不低于1000万元的单位，或金融资产不低于300万元的个人。

## 第二章 申购与赎回

第二条 基金每季度开放一次赎回，赎回费率为0.5%。

## 第三章 信息披露

第三条 基金管理人应当每月向投资者披露基金净值。

## 第四章 附则

第四条 本规则由基金管理人解释。本规则自2023年7月1日起施行。
"""
_FONTS = (
    "/Font<</Latin<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"
    "/Song<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H"
    "/DescendantFonts[<</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light"
    "/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>>>]>>>>"
)
_LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>/ID[<00><00>]"


def pdf(*pages, locked=False):
    """Each page is a list of lines, or PICTURE."""
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    parts = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for lines in pages:
        drawn = _drawn(lines)
        parts += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<<{_FONTS}>>"
            f"/Contents {len(parts) + 2} 0 R>>",
            f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream",
        ]
    text, places = "%PDF-1.4\n", []
    for number, part in enumerate(parts, 1):
        places.append(f"{len(text):010} 00000 n \n")
        text += f"{number} 0 obj\n{part}\nendobj\n"
    size = len(parts) + 1
    return (
        f"{text}xref\n0 {size}\n0000000000 65535 f \n{''.join(places)}trailer\n"
        f"<</Size {size}/Root 1 0 R{_LOCK * locked}>>\nstartxref\n{len(text)}\n%%EOF"
    ).encode()


def _drawn(lines):
    if lines is PICTURE:
        return "600 0 0 800 0 0 cm BI /W 1/H 1/BPC 8/CS/G ID x EI"
    shown = (
        f"/Latin 10 Tf <{line.encode().hex()}> Tj T*"
        if line.isascii()
        else f"/Song 10 Tf <{line.encode('utf-16-be').hex()}> Tj T*"
        for line in lines
    )
    return f"BT 14 TL 40 760 Td {' '.join(shown)} ET"


def word(write):
    document, stream = docx.Document(), io.BytesIO()
    write(document)
    document.save(stream)
    return stream.getvalue()
