"""The word lists that a new model gets: the first edition's, and these. Its file has a copy."""

from perceptext.text.first_lists import FIRST_LISTS

_ABBREVIATIONS = """
abbr abbrev acad acct addl amer appt arr assy avg bhd bldg bur cert cir civ cllr coll const cont
contd crim ct ctr dbl defn diam doz ect edn educ elec engr equiv eqn eqns excl fn fwd fwy govts hosp
hwy illus inst intl jnr llc llp ln mfg mfr mgmt mgr mtg mtn natl obj orig pgs pkg pkgs pkwy plc pty
qty rcvd recd resp secs seq snr ssp subj subsp supp suppl tbs tbsp tbsps transl tsp tsps twp var wk
wks wt
biochem biol clin geophys immunol lett microbiol mol neurosci philos phys physiol
proc psychol sci soc sociol
"""

# These are also words or names, so they are abbreviations only before lower case.
_CLIPPED = "anon max min sect temp"

# After a number, these are abbreviations.
_MEASURES = """
c cm cu deg doz fl ft g gal gals gm gr in kg km l lb lbs mg mi ml mm oz ozs pkg pkgs pt pts qt qts
sq t tbl tbs tbsp tbsps tsp tsps yd yds
"""

# With a capital, these are abbreviations before a number or another abbreviation.
_CITED = """
am ann app art arts bull cal cas chem cl cong def del doc econ ed eng ex exec exh fed fig figs gen
hist ill int jour lit mar mass math med mod nat no op ord pa par para pat pub reg regs res rev rul
sat sched sec sess stat sun tab tex thm tit treas ver wash
"""

# With a capital, or as a measure, these are abbreviations before a name.
_RANKS = """
adm amb atty brig cdr col cpl det drs fr gen gov hon insp maj ms msgr mt mx pfc pres profs pvt
rep reps rev revd rt sen sens st ste supt tbs tbsp tsp
"""

# These go on with a sentence more often than they start one.
_CONTINUATIONS = """
and are as at by for from had has in is of on or to was were which with
"""

# After a continuation or a measure, these show that a question, clause or command has begun.
_SUBJECTS = """
anyone he i it she that there they this u we you
add bake beat blend boil bring chill combine cook cool cover divide drain fold heat keep knead leave
let mix place pour put reduce remove repeat serve set shake simmer sprinkle stir take use whisk
"""

# A sentence does not end with one of these, unless a stop says so.
_LEADERS = """
a an and as at between by during for from in into its my of on or our per than the their to under
via with your
"""

# An exclamation mark is part of these names.
_EXCLAIMED = "jeopardy wham yahoo yum"

# A hyphen and a number after these are part of the name, in any case.
_CODES = "cov covid gpt iso mers sars sha utf"

# A hyphen at the end of a line was in the text before it was wrapped, if one of these is before...
_COMPOUND_STARTS = """
best better blue brand double eighty far fast fifty first five follow forty four free full good half
high higher ill large left long low lower much near nine ninety old one open real right second self
seven seventy short single six sixty small third thirty three top twenty two well white year
"""
# ...or one of these is after.
_COMPOUND_ENDS = """
and based behaved bound called century class degree dependent dimensional driven filled free
friendly hand income known level like looking made making minded month old only oriented owned
quality range related rich scale shaped sized solving specific stage standing style term the time
week year years
"""

# These HTML elements end a sentence.
_BLOCK_TAGS = """
article blockquote body br caption dd div dl dt footer h1 h2 h3 h4 h5 h6 header hr li ol option p
pre section table td th title tr ul
"""

_AFTER_VERBS = """
all always between by called definitely easy from getting going gonna hard her his my never
nothing now okay our pretty probably really simply still their with your
"""
_EXTENSIONS = "bak conf dll env jar java log lock rs rst tex tgz tmp wasm webp"

# The generic lists serve all languages at once. So an abbreviation that is a common word in any of
# them, such as "eng" or "art", is only in the lists that ask for more evidence. "z.b" also stands
# for "z. B".

# A sentence never ends with these.
_GENERIC_TITLES = """
bspw bzgl bzw d.h d.i einschl evtl exkl ggf inkl lt sog v.a vgl z.b z.t zzgl
dr.jur dr.med dr.phil dr.rer frl h.c hrn rer.nat
mgr mlles mmes p.ex
dña dra dras dres excmo excma ilmo ilma p.ej sra sras sres srs srta exmo exma profa
avv dott dott.ssa gent.mo prof.ssa sig.na sig.ra sigg cfr l'arch l'avv l'ing l'on
bijv d.w.z dhr drs i.p.v m.b.t mevr mw t.a.v t.o.v zgn
m.in tj tzn tzw např popř resp tzv mudr judr phdr rndr mvdr
bl.a d.v.s dvs f.eks fr.o.m jf jfr t.ex esim
акад доц напр проф т.е т.к т.н
"""

# These keep their period, unless it ends the sentence.
_GENERIC_ABBREVIATIONS = """
abb allg anm aufl bd betr bsp ebd ehem eigtl entspr gegr hl hrsg i.d.r insb jh jhd mio mrd
n.chr o.ä s.o s.u std str tsd u.a u.ä u.u usf v.chr z.zt
chap boul éd env
a.c aprox avda cía d.c dpto ee.uu ltda núm pág págs séc sécs uds vds
ecc pag pagg
blz e.d enz m.a.w o.a
godz inż itd itp mld mln np płk tys ul wg św
apod atd mj nám sv
f.kr e.kr kl m.fl m.m osv pga
jne ks yms ym
г др и.о коп млн млрд н.э пер пл просп ред рис св см т.д т.п тел тов
"""

# These are abbreviations before lower case.
_GENERIC_CLIPPED = """
bes dt engl franz frz geb gem gest jährl lat max min mind mst urspr zw
adj cit sec ud vd
ang ds ok pkt pt tel ww
hod mil tis
ev kr
англ букв гл греч долл кв лат мин нем обл сек чел
"""

# These are abbreviations before a number, or lower case.
_GENERIC_CITED = """
abb abs anm art aufl bd ca hrsg jg kap nr rn s str tab tel vol ziff
chap env fig l'art n no p pp réf tél
aprox cap núm pág págs séc sécs
all'art dall'art dell'art nell'art pag pagg
blz
godz ok poz ur ust č čl odst kl sid stk
jan febr feb apr aug sept okt nov dez dec janv févr avr juil oct déc
гл д кв корп ок п рис с см ст стр т табл тел
"""

# These are abbreviations before a name or a noun, if they have a capital or are listed as such.
_GENERIC_RANKS = """
allg betr bsp ca dipl ehem entspr fa fam fr hl hr hrsg i.d.r insb mag mio mrd st std tsd u.a u.u
z.zt
av boul m me mm pr ste
arq avda d eng gral ing lic sr sta sto
arch geom on rag
ir m.a.w o.a
al doc gen inż ks np płk ul wg św mj nám sv
pga
г и.о млн млрд пер пл просп ред св см тов тыс ул
"""

# After one of these, a small number with a period is an ordinal...
_GENERIC_LEADERS = """
am ans beim das dem den der des die im ins vom zum zur jedem jeden jeder jedes
ihr ihre ihrem ihren ihrer ihres meinem meinen meiner sein seine seinem seinen seiner seines
unserem unseren unserer
"""

# ...and so it is before one of these.
_GENERIC_MEASURES = """
januar jänner februar märz april mai juni juli august september oktober november dezember
jan feb febr apr aug sep sept okt nov dez marts mars maj december desember
január február március április május június július augusztus szeptember október godine
advent armee auflage bundesliga etage etappe fc geburtstag jahrestag jahrhundert jahrhunderts
jahrtausend jh kapitel klasse lebensjahr minute obergeschoss og platz quartal runde
semester spieltag stock weltkrieg weltkriegs
"""

# With a capital, these start a sentence. They are the "function words" of other languages, but the
# perceptrons read that list, and learned with none.
_GENERIC_SUBJECTS = """
aber als am auch auf aus außerdem bei da dabei daher damit danach dann das dazu dem den denn der
deshalb die dies diese dieser dieses doch dort du ein eine einer er es für heute hier ich ihr im in
jetzt man mit nach nun seit sie so später trotzdem und von vor warum was wenn wer wie wir zum
alors après au avec c'est ce cela ces cette dans elle elles en ensuite et il ils je la le les mais
nous on par pour puis sur un une vous
con después el ella ellos entonces esta este esto las lo los luego no pero por se una y yo
a ao as com depois e ela ele eles em então essa esse eu isso mas na não o os para um uma
che dopo gli i io lei lui ma nel non per poi questa questo
daarna dan dat de deze dit een het hij ik maar toen we wij ze zij
ale ona oni potem to w pak potom v
denne det detta dette han hon hun jag jeg men och og sedan så vi
hän minä mutta sitten tämä
а в вот все затем и как мы на но он она они потом при с так там что это я
"""

_SHARED = {"block tags": _BLOCK_TAGS, "extensions": _EXTENSIONS}
_ADDED = {
    "generic": {
        **_SHARED,
        "abbreviations": _GENERIC_ABBREVIATIONS,
        "cited": _GENERIC_CITED,
        "clipped": _GENERIC_CLIPPED,
        "compound ends": "et oder und",
        "leaders": _GENERIC_LEADERS,
        "measures": _GENERIC_MEASURES,
        "ranks": _GENERIC_RANKS,
        "subjects": _GENERIC_SUBJECTS,
        "titles": _GENERIC_TITLES,
    },
    "english": {
        **_SHARED,
        "abbreviations": _ABBREVIATIONS,
        "after verbs": _AFTER_VERBS,
        "cited": _CITED,
        "clipped": _CLIPPED,
        "codes": _CODES,
        "compound ends": _COMPOUND_ENDS,
        "compound starts": _COMPOUND_STARTS,
        "continuations": _CONTINUATIONS,
        "exclaimed": _EXCLAIMED,
        "fused": "a|lot at|least in|fact where|s who|s",
        "leaders": _LEADERS,
        "measures": _MEASURES,
        "ranks": _RANKS,
        "slashed": "b/w f/t h/t o/w p/t w/e w/in y/o",
        "subjects": _SUBJECTS,
        "suffixes": "dom ened ening er ers est ing ly ness teen th",
    },
}

LISTS = {
    language: old | {name: f"{old.get(name, '')} {new}" for name, new in _ADDED[language].items()}
    for language, old in FIRST_LISTS.items()
}
