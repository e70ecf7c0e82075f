"""Characters that a model reads but the person who reviews the text can't see."""

import re
import unicodedata

from personal.rules.refusal import Refusal

# Control characters, lone surrogates, Unicode's default-ignorable code points, and other blanks that pass
# for letters. Spelled out because `unicodedata` doesn't expose that property.
INVISIBLE = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f"
    r"\u200b-\u200f\u202a-\u202e\u2060-\u206f\u2800\u3164\ud800-\udfff\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb"
    r"\U00013430-\U0001343f\U0001bca0-\U0001bca3\U0001d159\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)

# Arabic, Syriac, N'Ko, and the scripts of South and South-East Asia.
_JOINING = r"[\u0620-\u07ff\u0860-\u0dff\u0f00-\u109f\u1780-\u17b3\u17b6-\u17ff\ufb50-\ufdff\ufe70-\ufefc]"
_MONGOLIAN = r"[\u1820-\u18aa]"
_IDEOGRAPH = r"[\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af]"
_EMOJI = (
    r"[\xa9\xae\u203c\u2049\u2122\u2139\u2194-\u21aa\u231a-\u23ff\u24c2\u25aa-\u27bf\u2934\u2935"
    r"\u2b05-\u2b55\u3030\u303d\u3297\u3299\U0001f000-\U0001faff]"
)
# Tag characters spell ASCII invisibly, so only the flags of England, Scotland and Wales may have them.
_FLAG_TAGS = "|".join("".join(chr(0xE0000 + ord(c)) for c in tag) for tag in ("gbeng", "gbsct", "gbwls"))

# Each needs a visible character before it, so a run long enough to carry a message never qualifies.
NEEDED = re.compile(
    "|".join(
        [
            rf"(?<={_JOINING})(?:\u200d\u200c\u200d|\u200c\u200d|[\u200c\u200d])",
            rf"(?<=[A-Za-z0-9])\u200c(?={_JOINING})",
            rf"(?<={_MONGOLIAN})[\u180b-\u180f\u200c\u200d]",
            rf"(?<={_IDEOGRAPH})[\ufe00-\ufe02\U000e0100-\U000e011f]",
            rf"(?<={_EMOJI})(?:\ufe0f?\u200d(?={_EMOJI})|[\ufe0e\ufe0f])",
            r"(?<=[0-9#*])\ufe0f(?=\u20e3)",
            rf"(?<=\U0001f3f4)(?:{_FLAG_TAGS})\U000e007f",
        ]
    )
)

# Word processors and right-to-left keyboards leave these in ordinary prose. One at a time, they hide no word.
# They aren't in `NEEDED`, since in a command that awaits approval they should still be spelled out.
_SOFT_HYPHEN = re.compile(r"(?<=[^\W\d_]{2})\xad(?=[^\W\d_]{2})")
_DIRECTION_MARK = re.compile(r"(?<![\u061c\u200e\u200f])[\u061c\u200e\u200f]")


def check_hidden_text(text: str, field: str) -> None:
    """Refuse text that would read differently to an agent than it looks to the person."""
    allowed = [NEEDED, _SOFT_HYPHEN]
    if any(
        character.isalpha() and unicodedata.bidirectional(character) in ("R", "AL") for character in set(text)
    ):
        allowed.append(_DIRECTION_MARK)
    position = 0
    while found := INVISIBLE.search(text, position):
        needed = next(filter(None, (pattern.match(text, found.start()) for pattern in allowed)), None)
        if not needed:
            name = unicodedata.name(found[0], "an invisible character")
            raise Refusal(
                "HIDDEN_TEXT",
                f"Character {found.start() + 1} is U+{ord(found[0]):04X} ({name}), which could hide or "
                "reorder words when the person reads this. Send the same text with visible characters only.",
                field,
            )
        position = needed.end()
