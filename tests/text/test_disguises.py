import pytest

from perceptext.text.disguises import unmasked


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("уоu hаvе wоn а рhоnе", "you have won a phone"),
        ("Clαιm yοur prιze, ΝΟW", "Claim your prize, noW"),
        ("ᴍᴀᴋᴇ ǫᴜɪᴄᴋ ᴍᴏɴᴇʏ ғᴀꜱᴛ", "make quick money fast"),
        ("grаtuité", "gratuité"),
        ("fr\u200bее", "fr\u200bee"),
        ("Cкидки и пoдapки, а как же", "Скидки и подарки, а как же"),
    ],
)
def test_a_disguised_word_gets_its_own_letters(text, plain):
    assert unmasked(text) == (plain, True)


@pytest.mark.parametrize(
    "text",
    [
        "А сор у нас, как и у вас, хорошо убирают",
        "нет, ok",
        "Купил iPhone и SMSки отправил",
        "Το νερό και ο κόκορας",
        "Kız çocuğu, naïve façade",
        "東京のＴＶ局 “plain” text",
        "",
    ],
)
def test_real_words_of_any_script_stay(text):
    assert unmasked(text) == (text, False)
