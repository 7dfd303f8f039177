from typing import Any


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="onomast_python")
    from onomast.steps.ranking import rank_methods
    from onomast.steps.settings import read_settings

    settings = read_settings(dbt.ref("onomast", "study_settings"))
    return rank_methods(
        dbt.ref("onomast", "int_probabilities__judged"),
        dbt.ref("onomast", "int_methods__ranked"),
        settings,
    )
