"""What a header says: the role of its column, and whose name or which address it holds."""

import re
from functools import cache
from typing import NamedTuple

# The people that records are usually about.
SUBJECTS = (
    "defendant|def|respondent|tenant|borrower|applicant|patient|member|client|customer|voter"
    "|employee|student|driver|buyer|owner|person|party|grantee|purchaser|taxpayer|decedent"
)
# People and places that stand beside the one whom a record is about.
BYSTANDERS = (
    r"attorney|att?y|counsel|judge|plaintiff|petitioner|landlord|lender|seller|grantor|officer"
    r"|provider|physician|doctor|agent|manager|supervisor|teacher|spouse|mother|father|parent"
    r"|guardian|emergency|\bco ?(borrower|applicant|signer|owner|def)|maiden|former|\bprev|prior"
    r"|\bold\b|alias|\baka\b|birth|employer|\bwork|business|incident|offen[sc]e|arrest|crash"
)
# What has a name or a place, and is nobody.
THINGS = (
    r"court|street|\bcity|\btown|school|precinct|district|poll|agency|office\b|facility|hospital"
    r"|bank|branch|company|product|\bfile|\buser|\bsite|store|suffix|prefix|\btype|\bflag|soundex"
)
HOME = r"home|resid|domicil|situs|\b(res|reg|regist\w+|perm\w*|phys|physical|legal|current|ra?)\b"
MAILING = r"mail|postal|absentee|billing|property|\bma?\b"

_NOISE = (
    r"\b(text|txt|sz|s|cde|vtr|personal|of|the|line|ad|addr|address|census|ce|0?1|5|9|10|20|2020)\b"
)
_KNOWN = (
    f"(?:(?:{SUBJECTS}|home|res|residence|residential|mailing|mail|property|address|addr|legal) ?)"
)
_CODE = "(?: ?(?:code|cd|id|geoid|fips|fp|name|number|num|no|desc|abb(?:r|rev|reviation)?))*"
_NAME = "(?:names|na?me?)"


def _anywhere(core: str) -> str:
    return rf"(?P<before>.*?)(?:{core})(?P<after>.*)"


def _as_words(core: str, after: str = r"(?: .*)?") -> str:
    return rf"(?P<before>.*? |{_KNOWN}*)(?:{core})(?P<after>{after})"


def _place(core: str) -> str:
    return _as_words(core, rf"(?: ?\d+)?(?: ?(?:of )?(?:{HOME}|{MAILING})\w*)?")


# Role, pattern, and whether the words alone make the role plain. The first that fits decides.
_PATTERNS = [
    ("address", _anywhere("city ?st(?:ate)? ?zip(?: ?code)?"), False),
    ("full_name", _as_words(f"(?:{_NAME} ?)?(?:last ?first|first ?(?:and )?last)\\w*", ".*"), True),
    *(
        pattern
        for role, word, letter, others in [
            ("last_name", "last|family", "l", "surnames?"),
            ("first_name", "first|given", "f", "forenames?"),
            ("middle_name", "middle|midl?", "m", "mid(?:dle)? ?(?:init(?:ial)?|maiden ?name)"),
        ]
        for pattern in [
            (role, _anywhere(f"(?:{word}) ?{_NAME}(?: ?or ?initial)?|{others}"), True),
            (role, _as_words(f"{_NAME} ?(?:{word})|{letter} ?{_NAME}"), True),
        ]
    ),
    ("last_name", _as_words("last", r"(?: \d)?"), False),
    ("first_name", _as_words("first|given", r"(?: \d)?"), False),
    ("middle_name", _as_words("middle|mi", r"(?: \d)?"), False),
    ("zip", _anywhere("zip ?(?:code|cd)?|zcta|post(?:al)? ?(?:code|cd)"), False),
    ("block_group", _place(f"(?:census)?(?:block ?group|blk ?grp){_CODE}"), False),
    ("block", _place(f"(?:census)?block{_CODE}"), False),
    ("tract", _place(f"(?:census)?tract{_CODE}"), False),
    ("county", _place(f"(?:fips ?)?(?:county|cnty|parish){_CODE}"), False),
    ("state", _place(f"(?:fips ?)?state{_CODE}(?: addr)?|st"), False),
    ("country", _place(f"country{_CODE}"), False),
    ("address", _place("(?:full ?|street ?)?(?:address|addr)(?: line)?|location"), False),
    ("full_name", _as_words(f"full ?{_NAME}"), True),
    ("full_name", _as_words(f"{_NAME}"), False),
]


class Header(NamedTuple):
    text: str
    role: str
    qualifier: str  # its other words, such as "inmate" or "mailing"
    is_plain: bool

    def says(self, pattern: str) -> bool:
        return re.search(pattern, self.qualifier) is not None

    @property
    def party(self) -> str:
        """Whose name it is, or ''."""
        return re.sub(r"\blegal( name)?\b| ", "", self.qualifier)

    @property
    def is_usual(self) -> bool:
        """Whether it has only the words that are sure to leave the role as it is."""
        return re.fullmatch(f"{_KNOWN}*(plus ?)?4?", self.qualifier) is not None


@cache
def read_header(text: str) -> Header | None:
    spaced = re.sub(
        r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z]|\d)|(?<=\d)(?=[^\W\d])", " ", text
    )
    words = " ".join(re.findall(r"[^\W_]+", spaced[:200].casefold()))
    for role, pattern, is_plain in _PATTERNS:
        if found := re.fullmatch(pattern, words):
            qualifier = re.sub(_NOISE, "", f"{found['before']} {found['after']}")
            return Header(text, role, " ".join(qualifier.split()), is_plain)
    return None


def usual_role(text: object) -> str | None:
    """The role that a header means whatever its values."""
    header = read_header(str(text))
    return header.role if header and header.is_usual else None


def is_subject(text: str) -> bool:
    """Whether a header such as Owner may head names, though also counts, keys or yes and no."""
    return re.fullmatch(f"(?i)({SUBJECTS})s?[ _]?1?", text.strip()) is not None
