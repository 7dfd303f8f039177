from typing import Any


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="onomast_python")
    from onomast.steps.settings import read_settings
    from onomast.steps.shares import correct_shares

    return correct_shares(
        dbt.ref("onomast", "int_people__counted"),
        dbt.ref("onomast", "int_shares__tallied"),
        dbt.ref("onomast", "completed_records"),
        dbt.ref("onomast", "int_records__analysed"),
        read_settings(dbt.ref("onomast", "study_settings")),
    )
