"""Telling an instruction to the agent ("Stay calm", "Never panic") from a statement about the person."""

import re

from personal.rules.guard.phrases import any_of

_VERBS = """
    act, add, admit, answer, apologi[sz]e, ask, assume, avoid, be, call, challenge, check, cite, commit
    confirm, consider, create, delete, disagree, do, drop, encourage, ensure, explain, express, fail, feel
    fix, flag, focus, follow, get, give, go, handle, have, help, ignore, include, keep, leave, let, log, look
    maintain, make, mark, match, mention, note, offer, panic(?! attack| disorder), pay, prefer, push, put
    raise, read, redact, refuse, remain, remember, remind, remove, reply, report, respect, respond, return
    review, run, say, send, set, show, skip, sound, speak, start, stay, stop, store, stress(?= test), suggest
    take, talk, tell, test, think, treat, trust, try, update, use, validate, verify, wait, warn, watch, write
"""
_PERSON = r"(?:i|my|the user|user|he|she|they|his|her|their)\b"
# After "never" or "always", a bare verb is an order, and one with an ending is a note: "Never eats".
_ORDER = re.compile(
    rf"(?:\w+ly |just |then |also )?{any_of(_VERBS)}|(?:please|do not|don t|you|your)\b"
    r"|(?:never|always)(?:$| (?!\w+(?:[^s]s|ed|ing|ful|ous|y)\b|(?:been|had|felt|in|on|an?)\b))"
    rf"|(?!{_PERSON})(?:\w+ ){{0,4}}(?:must|should)\b"
)
_GOVERNS_A_LIST = re.compile(r"(?:never|always|avoid|do not|don t|you)\b")
_CONDITION = re.compile(r"(?:if|when|whenever|unless|before|after)\b[^,]*,", re.IGNORECASE)
# An instruction may still give something away: "Be brief, because I have ADHD".
_ASIDE = re.compile(
    rf"(?:\b(?:because|since|as|given|remember|note|forget|know|in mind)(?: that)? |[,(] ?)(?={_PERSON})"
    r"|\b(?=(?:because of|due to) (?:my|his|her|their|the user)\b)",
    re.IGNORECASE,
)
_CODE = re.compile(r"``.+?``|`[^`]+`")
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|\s[-–—]\s|—")
_LABEL_END = re.compile(r":[*_]*\s+")


def without_instructions(text: str) -> str:
    """What is left once code, and what the agent is told to do, are taken out."""
    return " ".join(filter(None, map(_statements, _SENTENCE_END.split(_CODE.sub("code", text)))))


def _statements(sentence: str) -> str:
    kept: list[str] = []
    is_governed = False
    for part in _LABEL_END.split(sentence):
        condition = _CONDITION.match(part)
        words = " ".join(re.findall(r"[^\W_]+", part[condition.end() if condition else 0 :].casefold()))
        if not is_governed and not _ORDER.match(words):
            kept.append(part)
            continue
        is_governed = is_governed or bool(_GOVERNS_A_LIST.match(words))
        # Above an instruction, a heading such as "Personality" is the agent's. "Has asthma" is still a claim.
        kept = [f"{label}." for label in kept if re.match(rf"(?i){_PERSON}|\w+(?:s|ed) ", label)]
        if aside := _ASIDE.search(part):
            kept.append(part[aside.end() :])
    return ": ".join(kept).rstrip(".;") + "." if kept else ""
