from typing import Any


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="onomast_python")
    from onomast.steps.learned import score_learned
    from onomast.steps.settings import read_settings

    return score_learned(
        dbt.ref("onomast", "int_records__labelled"),
        read_settings(dbt.ref("onomast", "study_settings")),
    )
