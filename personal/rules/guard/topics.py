"""Whether a sentence is about the person's own life, so that a loaded word in it can't be just a topic.

The verbs of work are endless (audits, interprets, capitalises), while talk about a person leans on a few
plain ones (is, has, goes, takes). So a verb that isn't listed here is taken for work.
"""

import re
from collections.abc import Collection

from personal.rules.guard.claims import Predicate, Role
from personal.rules.guard.phrases import any_of
from personal.rules.guard.referents import OTHERS

_LIVING = """
    is, are, am, was, were, been, has, have, had, can (not|hardly|barely), could, would, will, never, seem~
    sound~, appear~, feel~, felt, gett?~, got, go~, went, gone, com~, came, took
    tak~ (?!\\w+ (notes|histories))_, los~, lost, liv~, kept, keep~ (?!(a|an|the) )_, spen[dt]s?, left, grew
    fell, sat, wor(e|n), wear~, carr~, struggl~, bit~, light~, bend~, giv~, gave, put~, break~, hold~
    harbou?r~, mak~, believ~, think~, thought, wish~, hop~, miss~, attend~, rel~ on, (do|does|did) not, sigh~
    sing~, sleep~, (mention|admitt|confess|confid|disclos|reveal)~, said, told
    (?!(bas|locat|employ|marri|stress)ed)_ed
"""
_PURSUITS = """
    (experiment|do|try|explor|look|study|migrat|fix|us)ing, written, wrote, taught, built, led, prefer~
    (approv|process|assess|screen|counsell|underwrit|consult|represent|document|serv)~, want~, lik~, lov~
    enjoy~, dislik~, favou?r~, expect~, need~, ask~, request~, requir~, appreciat~
    (does|do) not (want|need|like|mind|use|know), would (like|prefer), know~, understand~, learn~, stud~, us~
    (familiar|experienced|interested|fluent|skilled|versed|trained|qualified|certified|comfortable|new) _
    (an? (_ )?)?(expert|fan|authority|responsible|knowledgeable|proficient|curious about|in charge|aware
    |used to|(good|keen) (at|on))
    (research|investigat|read|speciali[sz]|focus|work|writ|draft|edit|translat|publish|cover|report|build)~
    (design|develop|test|teach|lectur|train|coach|supervis|lead|manag|organi[sz]|treat|advis|help|audit)~
    (analy[sz]|model|track|review|check|compar|prepar|plann|handl|interview|creat|produc|present|complet)~
"""
_TRADES = """
    (a|an) ... [a-z]+(ologist|iatrist|ician|apist|alist|elist|acist|ientist|anist|ivist|grapher), nurse
    doctor, lawyer, accountant, analyst, engineer, developer, designer, editor, writer, reporter, researcher
    teacher, chaplain, professor, historian, economist, consultant, advis[eo]r, counsell?or, auditor, pollster
    correspondent, solicitor, actuary, underwriter, paramedic, dietitian, librarian, translator, officer
    surgeon, midwife
"""
_MATERIAL = """
    patients, (a|each|every|the) patient, clients?, customers?, students, users, readers, participants, voters
    characters, protagonist, narrator, villain, novel, manuscript, screenplay, scenes?, chapters?, stor(y|ies)
    research, thesis, dissertation, study, studies, articles?, beat, course, syllabus, caseload, specialty
    data ?(sets?)?, schema, dashboards?, templates?, charts?, tables?, apps?, api, servers?, cluster, topics?
    expertise, knowledge, experience, background in, degree, phd, training, favou?rite, name is, named, called
    ward, rotation, shifts?, on call, ledger, portfolio, firm, company, should, grasp, understanding
    access to, tasks?, history of the
    (a|an|the) (_ )?(?!(week|day|bit|lot) )_ (about|on(?! (their|the|edge)))
"""
_LIVES = re.compile(any_of(_LIVING))
_WORKS = re.compile(any_of(_PURSUITS))
_NAMES_WORK = re.compile(" " + any_of(_TRADES + _MATERIAL))


def is_about_life(reading: str, claims: Collection[Predicate]) -> bool:
    deeds = [claim.words for claim in claims if claim.role is Role.DOES]
    if any(map(_WORKS.match, deeds)) or _NAMES_WORK.search(" " + reading):
        return False
    if deeds:
        return any(map(_LIVES.match, deeds))
    # The subject is something else, which may act on the person or be theirs.
    tokens = reading.split()
    return ("them" in tokens or "their" in tokens) and OTHERS.isdisjoint(tokens[:2])
