"""Sentences that the treebanks have too few of. In each text, "|" stands where one starts."""

import pytest

from perceptext.text.tokenizer import split_sentences

KINDS = {
    "citations": [
        "The court overruled Roe v. Wade in 2022. |Few were surprised.",
        "See Marbury v. The State for more.",
        "It is 5 v. |Batteries are included.",
        "They crowned Henry V. |He was young.",
        "The claim arises under 42 U.S.C. § 1983 and 28 U.S.C. 1331. |It fails.",
        "See Fed. R. Civ. P. 12(b)(6) and 550 F. Supp. 2d 10 (9th Cir. 2001).",
        "It appeared in Proc. Natl. Acad. Sci. 12, and in Am. J. Med. in 1990.",
        "Read Art. 5, Sec. 2 and Fig. 3 first.",
        "They live in Butte, MT. |Winters are long there.",
        "She likes modern art. |5 of her friends do too.",
        "Gov. Reyes met Sen. Park on Mt. Hood. |They live on Elm St. |It is quiet.",
    ],
    "measures": [
        "Add 1 tsp. salt and 2 tbsp. Dijon mustard. |Stir well.",
        "Add 2 tsp. |Stir well.",
        "Weigh 8 oz. |Mix it in.",
        "add 1 tsp. salt and 8 fl. oz. milk",
        "Cut a 5 in. strip from 2 yd. of cloth, approx. half of it.",
        "The wall is 12 ft. |The gate is lower.",
        "The box holds 978 grams or 34.5 oz. |Use this to find the ratio.",
        "Cook for 10 min. or until the max. temp. is reached.",
        "I met Max. |Nobody knew him.",
        "We checked in. |Rooms were clean.",
    ],
    "quotations and names": [
        'He said "Go." and left.',
        "She wrote 'Never again.' on the wall.",
        "Yahoo! is a company. |I read Yahoo! Finance and I like Yahoo! |It works.",
        "Oklahoma! was a hit, and Mamma Mia! opened later.",
        "We watched Who Killed Ada? with friends.",
        "Acme Bros. makes anvils, and E. coli makes trouble.",
    ],
    "brackets": [
        "The test (it failed twice. We fixed it.) now passes.",
        "He won (really! Nobody knows how) and went home.",
        "We left. |(It was late. |Nobody minded.) |Then it rained.",
        "A bracket ( stays open. |This is new.",
    ],
    "ellipses": [
        "I thought... well, never mind.",
        "I thought… well, never mind.",
        "The law is . . . void in every case. |We agree.",
        "It ended there. . . . |The rest is lost.",
        "The plan [...] will be enough, and the fund [. . .] Congress made will last.",
    ],
    "numbered items": [
        "1. The oven must be hot.\n|2. Mix the flour.\n|3. It is done.",
        "12. Remove the lid.",
        "a. Open the box.\n|b. Take it out.",
        "IV. The Later Years",
        "2.1. Methods and data",
        "I scored 1. |She scored 2. |We left.",
        "1. See Figure 2. |It helps.\n|2. Stop.",
    ],
    "lists in one line": [
        "Steps: |1) open the box |2) take it out |3) plug it in",
        "Pick one: |a. red wine |b. white wine |c. water",
        "1. Wash the rice |2. Boil it |3. Serve",
        "We offer |• free parking |• late checkout |• a pool",
        "Bring: |* a tent |* some rope |* matches",
        "You may 1) wait, or 2) leave.",
        "Both the first (step 1) and the second (step 2) are easy.",
        "A. Smith met B. Jones there.",
        "- Apples - the red ones\n|- Pears",
    ],
    "no space": [
        'The shop will close in May.|"We are sorry," the owner said.',
        'He said "We are sorry."|Nobody believed him.',
        "The shop will close soon.|Customers are sad.",
        "Is it open?|Nobody knows.",
        "The team won (again).|Fans cheered.",
        "It rained in Paris.|Fans left.|Thanks.|See you.",
        "It opened in 2020.|Sales rose.",
        "Call fmt.Println(x) or use System.Console here.",
        "We load it with pandas.DataFrame before that.",
        "You can always use pathlib.Path for this.",
        "Convert it to a torch.Tensor object first.",
        "Use io.Reader here.",
    ],
    "headlines": [
        "Storm closes schools across the north\n|Bank raises rates again as prices climb\n"
        "|Mayor quits after a vote on the budget",
        "Council Backs Plan for New Bridge\n|Farmers Fear Another Dry Summer",
        "We had a great time at the hotel in New\nYork with all of the children",
    ],
    "chat": [
        "thanks. |see you soon",
        "Thanks! |see you soon",
        "Hi John! |how are you?",
        "give me a min. |brb",
        "wait a sec. |i will check",
        "ok! |is it far? |let me know",
    ],
    "html": [
        "I loved it.<br /><br />|The plot is thin.<br />|Go anyway.",
        "<p>No stop here</p>|<p>nor here</p>",
        "It was <b>Good</b> and <i>Cheap</i>. |<b>We</b> left.",
        '<a href="a.html" title="One. Two">Ask Dr. <b>Li</b>.</a> |She knows.',
        "a line that is<br>only wrapped",
        "He said &quot;Stop.&quot; |Tom &amp; Ann did.",
        "<br /> <hr>",
    ],
}


OTHER_KINDS = {
    "quotations": [
        "»Der Zug fährt heute nicht.« |Dann ging sie nach Hause.",
        "„Der Zug fährt heute nicht.“ |Dann ging sie nach Hause.",
        "Sie ging nach Hause. |»Kommst du?« |»Nein.« |Er blieb.",
        "Sie ging nach Hause. |„Kommst du?“ fragte er. |„Nein!“, rief sie.",
        "»Kommst du?« fragte er. |»Sie sagte ›Nein.‹« |Dann ging er.",
        "Il a dit : « Je pars. » |Puis il est parti.",
        "Il a dit : «\xa0Je pars.\xa0» |Puis il a dit : «\u202fAdieu\u202f!\u202f»",
        "« Viens-tu ? » demanda-t-il. |« Non. » |Elle resta.",
        'Il a dit : " Je pars. " |Puis il est parti.',
        "Er nannte »Faust« Goethes bestes Werk. |Sie sagte: »Nein.« |Er sagte: „Doch.“",
        "Tu viens ? |Oui ! |Je pars.",
        "«Я приду.» |Потом он ушёл. |— Привет! — сказал он.",
        "„Nie wiem.” |Potem wyszedł.",
        "”Jag kommer.” |Sedan gick han. |»Tulen pian.» |Hän lähti.",
    ],
    "opening marks": [
        "Llegó tarde. |¿Qué pasó? |¡Nadie lo sabe! |«¿Vienes?» |Nadie contestó.",
        "Pero, ¿qué pasó? |Compró pan, leche, etc. |¿Y tú?",
        "—¿Vienes? —preguntó ella.",
    ],
    "ordinals": [
        "Das Fest beginnt am 3. Oktober im Park.",
        "Im 19. Jahrhundert kam ihr 2. Kind zur Welt. |Es lebte im XX. Jahrhundert.",
        "Berlin, 3. Oktober 1990",
        "Termine: 1. Mai und 2. Juni",
        "Vom 1. bis 3. Mai war Friedrich II. in Rom.",
        "Er kam 1999. |Dann ging er.",
        "Er kam 1999. |Oktober war kalt.",
        "Er kam am 3. |Dann ging er.",
        "Sie ist 30. |Peter ist älter.",
        "Es regierte Friedrich II. |Er starb früh.",
        "Chegou antes das 10. |Depois saiu.",
        "Narodil se 3. 10. 1990 v Praze. |Bylo to ve 20. století.",
        "Rođen je 1999. godine.",
        "Это было в 1999. |а потом он ушёл.",
        "Han kom den 3. oktober. |Hän tuli 5. toukokuuta.",
    ],
    "abbreviations": [
        "Wir brauchen Äpfel bzw. Birnen für den Kuchen.",
        "Nimm z. B. Äpfel, z.B. Boskop, d. h. Obst für ca. 5 Euro.",
        "Siehe Nr. 5, Abs. 2 und S. 12. |Es kamen u. a. Ärzte aus St. Gallen.",
        "Es kostet 5 Mio. Euro. |Wir haben 2 Mio. |Das reicht nicht.",
        "Wir kaufen Äpfel, Birnen usw. |Dann gehen wir.",
        "Dr. med. Hans Meier wohnt in der Hauptstr. 5 in Bonn.",
        "Han satte sig. |Peter kom.",
        "Es war zu eng. |Peter mag diese Art. |Kinder nicht.",
        "M. Dupont, MM. Duff et J.-C. Martin citent l'art. 5, p. ex. Paris.",
        "Falou o líder do PT. |Ninguém ouviu. |Falou o PR. |Maria ouviu.",
        "Il a vu M. Le Pen. |Il mesure 5 mm. |Marie le sait.",
        "La Sra. García vive en la Avda. América, núm. 5, p. ej. en verano.",
        "O Eng. Barreto leu a pág. 12 sobre o séc. XIX.",
        "Il dott. Rossi e l'ing. Bianchi citano pag. 3, ecc. |Poi escono.",
        "Dhr. Jansen bezocht o.a. Utrecht en bijv. Leiden, zie blz. 4.",
        "А. С. Пушкин жил в г. Москве, на ул. Арбат, т. е. в центре.",
        "Это было в 1999 г. |Москва спала. |Есть хлеб, соль и т. д. |Потом будет чай.",
        "Mieszka przy ul. Długiej, m.in. z inż. Nowakiem, od ok. 5 lat.",
        "Byl tam např. Karel a MUDr. Novák, viz č. 5 atd. |Potom odešli.",
        "Vi så bl.a. Oslo og f.eks. Bergen kl. 12. |Han satte sig. |Sedan åt han.",
        "Hän kävi esim. Turussa.",
    ],
    "other scripts": [
        "他说：“我明天来。”|然后他走了。|“你好吗？”他问。|“很好。”她说。",
        "他问：“你来吗？”|我没有回答。",
        "《谁是凶手？》是一部电影。",
        "彼は来た。|「こんにちは。」|「元気？」と彼は言った。|（誰もいない。）|雨が降る。",
        "「はい。」|彼は頷いた。",
        '他来了。|"你好。"|我走了。',
        "उसने कहा, “मैं आऊँगा।” |फिर वह गया। |“ठीक है।”",
        "هل أنت هنا؟ |قال: «هل تأتي؟» |لم يجب أحد.",
    ],
    "no space": ["Sie hat bald geschlossen.|Kunden der Bank sind traurig."],
}


def check(marked, rules):
    expected = [sentence.strip() for sentence in marked.split("|")]

    assert split_sentences(marked.replace("|", ""), rules) == expected


@pytest.mark.parametrize("marked", [text for texts in KINDS.values() for text in texts])
def test_english_sentences_start_where_a_reader_would_say(marked):
    check(marked, "english")


@pytest.mark.parametrize(
    "marked",
    [
        "Gostei muito.<br /><br />|O enredo é fraco.",
        "Passos: |1) abra a caixa |2) ligue o cabo",
        "O teste (falhou. Foi corrigido.) já passa.",
        "Он пришёл домой.|Никто не видел.",
    ],
)
def test_the_generic_rules_share_what_needs_no_english(marked):
    check(marked, "generic")


@pytest.mark.parametrize("marked", [text for texts in OTHER_KINDS.values() for text in texts])
def test_other_languages_sentences_start_where_a_reader_would_say(marked):
    check(marked, "generic")


@pytest.mark.parametrize(
    "marked",
    [
        "»Der Zug fährt heute nicht.« |Dann ging sie nach Hause.",
        "Il a dit : «\xa0Je pars.\xa0»",
        "« Je pars. » |Puis il est parti.",
    ],
)
def test_the_english_rules_close_a_quotation_in_guillemets(marked):
    check(marked, "english")
