from typing import Any


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="onomast_python")
    from onomast.steps.birdie import score_birdie
    from onomast.steps.settings import read_settings

    return score_birdie(
        dbt.ref("onomast", "int_records__analysed"),
        dbt.ref("onomast", "int_probabilities__fbisg"),
        read_settings(dbt.ref("onomast", "study_settings")),
    )
