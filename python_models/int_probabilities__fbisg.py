from typing import Any


def model(dbt: Any, session: Any) -> Any:
    dbt.config(materialized="onomast_python")
    from onomast.steps.fbisg import score_fbisg
    from onomast.steps.settings import read_settings

    settings = read_settings(dbt.ref("onomast", "study_settings"))
    records = dbt.ref("onomast", "int_records__scored")
    places, nation = dbt.ref("onomast", "ref_places"), dbt.ref("onomast", "ref_nation")
    return score_fbisg(records, places, nation, settings.manifest)
