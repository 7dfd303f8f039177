from typing import Any


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="onomast_python")
    from onomast.steps.disparities import estimate_disparities
    from onomast.steps.settings import read_settings

    return estimate_disparities(
        dbt.ref("onomast", "int_records__analysed"),
        dbt.ref("onomast", "int_records__imputed"),
        dbt.ref("onomast", "int_probabilities__fbisg"),
        read_settings(dbt.ref("onomast", "study_settings")),
    )
