"""The words that the tokenizer's rules name. Case does not matter."""

# These keep their period, and a word after it never starts a sentence.
TITLES = "capt cf cmdr dr e.g i.e lt messrs mlle mme mr mrs prof sgt viz vs"

# These keep their period, unless it ends the sentence. So do initials, such as "J." and "p.m.".
ABBREVIATIONS = """
adm al approx apr apt assn assoc asst attn aug ave blvd bros ca ch chap co col conf corp cpl dec
dept dist div drs ed eds eg encl eq eqs esp esq est et etc ext feb fig figs fr fri ft gen gov govt
hon hr hrs ibid ie inc incl jan jr jul jun lb lbs ltd maj mins misc mon ms mt mx nos nov oct oz para
pg ph pl pp pres ps pt pvt rd ref rep reps rev sec sen sens sep sept spp sq sr st ste supt tel thu
thur thurs tue tues univ vol vols wed yr yrs
ala ariz calif colo conn fla ga kan ky md mich minn neb nev okla tenn va vt wis wyo
"""

# The same for other languages: common ones in Romance and Germanic languages, and in Russian.
GENERIC_ABBREVIATIONS = """
bzw ca dhr dra etc ggf hr ing jr mevr nr pp sig sr sra srta st usw vgl vol гг проф руб стр тыс ул
"""

# These are never names, so a capital suggests that a sentence starts.
FUNCTION_WORDS = """
after all also although an and another any are as at because before both but by can could did do
does each even every finally for from he her here his how however if in instead is it its let many
meanwhile most my never no not now of on once one only or other our please she should since so some
still such that the their then there therefore these they this those though thus to today under
unless until was we were what when where whether which while who why with would yes yet you your
"""

VERBS_OF_SAYING = """
added answered asked asks called cried demanded exclaimed muttered replied said says screamed
shouted whispered wondered yelled
"""

# A hyphen after these, or before the suffixes, stays inside the word.
PREFIXES = """
anti arch bi co counter cross de e eco ex extra hyper inter intra macro mega micro mid mini mis
multi neo non over pan para peri poly post pre pro pseudo psycho quasi re semi socio sub super
trans tri ultra un uni vice
"""
SUFFIXES = "esque ette fest fold ish itis less wise"

# These are words of their own after an apostrophe.
CLITICS = "d ll m re s ve"
# These keep an apostrophe before them.
ELISIONS = "bout cause em n til"

# These are words of their own after a number.
UNITS = """
am b bn c cc cm days f ft g gb ghz hh hr hrs hours hz in k kb kg km kw l lb lbs m mb mg mhz mi min
mins minutes ml mm mph mw nm oz p percent pm sq t tb v w watt x years yr yrs
"""

# Two words written as one.
FUSED = """
can|not gim|me gon|na got|ta lem|me out|ta wan|na ai|nt are|nt ca|nt could|nt did|nt does|nt do|nt
had|nt has|nt have|nt is|nt should|nt was|nt were|nt wo|nt would|nt he|s here|s i|m i|ve it|ll she|s
that|s there|s they|re they|ve we|ve what|s you|ll you|re you|ve
"""

# This is two words only before one that cannot follow a possessive.
DOUBTFUL = "it|s"
AFTER_VERBS = "a about also an at because been for in just like not ok on so the to too"

# A period before these stays inside the name of a host or file.
EXTENSIONS = """
ai aspx au bat br ca cfg cn co com cpp css csv de dev doc docx edu eu exe fr gif gov gz htm html
info ini io jpeg jpg js json jp md mil mov mp3 mp4 net nl nz org pdf php png ppt pptx py rtf ru sh
sql svg tar toml ts tsv tv txt uk url wav wpd xls xlsx xml xz yaml yml zip
"""

# Each is one word, slash and all.
SLASHED = "a/c b/c b/t c/o i/o l/c n/a s/he w/o w/out"

# NLTK's tokens keep the period after fewer words, and after single letters...
TREEBANK_ABBREVIATIONS = """
adm ala ariz aug ave bros calif co col colo conn corp cos ct dec dr feb fla fri ft ga gen ill inc
jan jr kan ky lt ltd maj messrs mg mich minn mr mrs ms nev nov oct ok okla ore pa ph.d prof rep reps
sen sep sept sr st tenn tues va vs vt wash wed wis yr
a.d a.m d.c l.a l.p m.b.a n.c n.h n.j n.m n.v n.y p.m r.i s.a s.c u.k u.n u.s u.s.a u.s.s.r w.va
"""
# ...unless one of these comes next, with its capital.
SENTENCE_OPENERS = """
According Although Among Both But Despite Even He However I If In Indeed Instead It Many Meanwhile
Moreover Most Nevertheless Nonetheless Since So Some The There These They This Though Thus Under
When While Yet
"""
