"""The word lists of the first edition of the rules.

Files of format version 1 have no copy of their own, so these must never change.
"""

# These keep their period, and a word after it never starts a sentence.
_TITLES = "capt cf cmdr dr e.g i.e lt messrs mlle mme mr mrs prof sgt viz vs"

# These keep their period, unless it ends the sentence. So do initials, such as "J." and "p.m.".
_ABBREVIATIONS = """
adm al approx apr apt assn assoc asst attn aug ave blvd bros ca ch chap co col conf corp cpl dec
dept dist div drs ed eds eg encl eq eqs esp esq est et etc ext feb fig figs fr fri ft gen gov govt
hon hr hrs ibid ie inc incl jan jr jul jun lb lbs ltd maj mins misc mon ms mt mx nos nov oct oz para
pg ph pl pp pres ps pt pvt rd ref rep reps rev sec sen sens sep sept spp sq sr st ste supt tel thu
thur thurs tue tues univ vol vols wed yr yrs
ala ariz calif colo conn fla ga kan ky md mich minn neb nev okla tenn va vt wis wyo
"""

# The same for other languages: common ones in Romance and Germanic languages, and in Russian.
_GENERIC_ABBREVIATIONS = """
bzw ca dhr dra etc ggf hr ing jr mevr nr pp sig sr sra srta st usw vgl vol гг проф руб стр тыс ул
"""

# These are never names, so a capital suggests that a sentence starts.
_FUNCTION_WORDS = """
after all also although an and another any are as at because before both but by can could did do
does each even every finally for from he her here his how however if in instead is it its let many
meanwhile most my never no not now of on once one only or other our please she should since so some
still such that the their then there therefore these they this those though thus to today under
unless until was we were what when where whether which while who why with would yes yet you your
"""

_VERBS_OF_SAYING = """
added answered asked asks called cried demanded exclaimed muttered replied said says screamed
shouted whispered wondered yelled
"""

# A hyphen after these, or before the suffixes, stays inside the word.
_PREFIXES = """
anti arch bi co counter cross de e eco ex extra hyper inter intra macro mega micro mid mini mis
multi neo non over pan para peri poly post pre pro pseudo psycho quasi re semi socio sub super
trans tri ultra un uni vice
"""
_SUFFIXES = "esque ette fest fold ish itis less wise"

# These are words of their own after an apostrophe.
_CLITICS = "d ll m re s ve"
# These keep an apostrophe before them.
_ELISIONS = "bout cause em n til"

# These are words of their own after a number.
_UNITS = """
am b bn c cc cm days f ft g gb ghz hh hr hrs hours hz in k kb kg km kw l lb lbs m mb mg mhz mi min
mins minutes ml mm mph mw nm oz p percent pm sq t tb v w watt x years yr yrs
"""

# Two words written as one.
_FUSED = """
can|not gim|me gon|na got|ta lem|me out|ta wan|na ai|nt are|nt ca|nt could|nt did|nt does|nt do|nt
had|nt has|nt have|nt is|nt should|nt was|nt were|nt wo|nt would|nt he|s here|s i|m i|ve it|ll she|s
that|s there|s they|re they|ve we|ve what|s you|ll you|re you|ve
"""

# This is two words only before one that cannot follow a possessive.
_DOUBTFUL = "it|s"
_AFTER_VERBS = "a about also an at because been for in just like not ok on so the to too"

# A period before these stays inside the name of a host or file.
_EXTENSIONS = """
ai aspx au bat br ca cfg cn co com cpp css csv de dev doc docx edu eu exe fr gif gov gz htm html
info ini io jpeg jpg js json jp md mil mov mp3 mp4 net nl nz org pdf php png ppt pptx py rtf ru sh
sql svg tar toml ts tsv tv txt uk url wav wpd xls xlsx xml xz yaml yml zip
"""

# Each is one word, slash and all.
_SLASHED = "a/c b/c b/t c/o i/o l/c n/a s/he w/o w/out"

_SHARED_LISTS = {"titles": _TITLES, "extensions": _EXTENSIONS}
FIRST_LISTS = {
    "generic": {**_SHARED_LISTS, "abbreviations": _GENERIC_ABBREVIATIONS},
    "english": {
        **_SHARED_LISTS,
        "abbreviations": _ABBREVIATIONS,
        "after verbs": _AFTER_VERBS,
        "clitics": _CLITICS,
        "doubtful": _DOUBTFUL,
        "elisions": _ELISIONS,
        "function words": _FUNCTION_WORDS,
        "fused": _FUSED,
        "prefixes": _PREFIXES,
        "slashed": _SLASHED,
        "suffixes": _SUFFIXES,
        "units": _UNITS,
        "verbs of saying": _VERBS_OF_SAYING,
    },
}
