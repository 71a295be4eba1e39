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

_SHARED = {"block tags": _BLOCK_TAGS, "extensions": _EXTENSIONS}
_ADDED = {
    "generic": {**_SHARED, "compound ends": "et oder und"},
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
