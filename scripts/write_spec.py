"""Write macros/spec.sql: what the macros must know of the settings, the roles and numbers.

Usage: python scripts/write_spec.py
"""

import json

from onomast.core import roles, settings
from onomast.core.project import PROJECT
from onomast.tables import numbers

PATH = PROJECT / "macros" / "spec.sql"
TEMPLATE = """{# Written by scripts/write_spec.py, from the package. Do not edit. #}
{%% macro spec() %%}
    {{ return({
%s
    }) }}
{%% endmacro %%}
"""


def spec_macro() -> str:
    specs = settings.specs("dbt")
    spec = {
        "defaults": {name: getattr(settings.DEFAULTS, name) for name in specs},
        "choices": {name: s.choices for name, s in specs.items() if s.choices},
        "ranges": {n: [s.number[1], min(s.number[2], 1e18)] for n, s in specs.items() if s.number},
        "roles": roles.ROLES,
        "name_roles": roles.NAME_ROLES,
        "place_roles": roles.PLACE_ROLES,
        "label_roles": roles.LABEL_ROLES,
        "types": settings.TYPES,
        "blanks": numbers.BLANKS,
        "number_rewrites": numbers.REWRITES,
        "numbers": numbers.NUMBERS,
    }
    lines = (f"        '{k}': {json.loads(json.dumps(v))!r}," for k, v in spec.items())
    return TEMPLATE % "\n".join(lines)


if __name__ == "__main__":
    PATH.write_text(spec_macro(), encoding="utf-8")
