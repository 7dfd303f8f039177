def model(dbt, session):
    from onomast.steps.ranking import rank_methods
    from onomast.steps.settings import read_settings

    settings = read_settings(dbt.ref("study_settings"))
    return rank_methods(
        dbt.ref("int_probabilities__judged"), dbt.ref("int_methods__ranked"), settings
    )
