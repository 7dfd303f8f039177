def model(dbt, session):
    dbt.config(materialized="onomast_python")
    from onomast.steps.fbisg import score_fbisg
    from onomast.steps.settings import read_settings

    settings = read_settings(dbt.ref("onomast", "study_settings"))
    records = dbt.ref("onomast", "int_records__scored")
    places, priors = dbt.ref("onomast", "ref_places"), dbt.ref("onomast", "ref_place_priors")
    return score_fbisg(records, places, priors, settings["manifest"])
