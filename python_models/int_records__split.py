from typing import Any


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="onomast_python")
    from onomast.steps.completing import Completer
    from onomast.steps.settings import read_settings

    settings = read_settings(dbt.ref("onomast", "study_settings"))
    records, forms = (
        dbt.ref("onomast", "int_records__imputed"),
        dbt.ref("onomast", "int_forms__learned"),
    )
    counts, places = dbt.ref("onomast", "ref_hispanic_races"), dbt.ref("onomast", "ref_places")
    completer = Completer(records, counts, places, settings.manifest)
    return completer.complete(forms.to_arrow_table(), settings.split_rule)
