from typing import Any


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="onomast_python")
    from onomast.steps.forms import learn_forms
    from onomast.steps.settings import read_settings

    settings = read_settings(dbt.ref("onomast", "study_settings"))
    records, methods = (
        dbt.ref("onomast", "int_records__imputed"),
        dbt.ref("onomast", "study_methods"),
    )
    census = dbt.ref("onomast", "ref_hispanic_races")
    datasets = [name for (name,) in methods.select("dataset").order("dataset").fetchall()]
    return learn_forms(records, census, settings.manifest, datasets)
