"""Read the labels of a Gmail Takeout, which come in the language of the account."""

import re
lazy from email.policy import default

_LONGEST = 1 << 13  # Decoding takes more than linear time.
_LABEL = re.compile(r'(?:"(?:\\.|[^"\\])*+"|[^,])++')


def _names(listed: str) -> frozenset[str]:
    return frozenset(listed.casefold().split(", "))


SPAM = _names(
    "Spam, Спам, Skräppost, Søppelpost, Roskaposti, Ανεπιθύμητα, ספאם, "
    "迷惑メール, 垃圾邮件, 垃圾郵件, 스팸함, Thư rác"
)
TRASH = _names(
    "Trash, Bin, Papierkorb, Corbeille, Papelera, Paperera, Cestino, Lixeira, Lixo, "
    "Caixote do lixo, Prullenbak, Kosz, Koš, Kôš, Kuka, Coș de gunoi, Çöp Kutusu, Papperskorgen, "
    "Papperskorg, Papirkurv, Roskakori, Корзина, Кошик, Κάδος απορριμμάτων, אשפה, "
    "ゴミ箱, 已删除邮件, 垃圾桶, 휴지통, Thùng rác, Sampah"
)
UNREAD = _names(
    "Unread, Ungelesen, Non lus, Non lu, No leídos, No leído, Da leggere, Não lida, Não lidas, "
    "Ongelezen, Nieprzeczytane, Nepřečtené, Olästa, Непрочитанные, 未読, 未读, 未讀, 읽지않음"
)


def labels(value: bytes) -> set[str]:
    """Return the labels in an X-Gmail-Labels field, case-folded."""
    text = re.sub(r"\r?\n", "", value[:_LONGEST].decode(errors="replace"))
    if "=?" in text:
        text = str(default.header_factory("X-Gmail-Labels", text))
    return {" ".join(label.split()).strip('"').casefold() for label in _LABEL.findall(text)}
