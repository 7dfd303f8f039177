{# These take the place of dbt's own macros, for this package's nodes only. #}

{#
    dbt looks for a name in the user's project first, so a model of theirs named `calibration`
    would stand in for ours. Only a pack's seeds may be theirs.
#}
{% macro ref() %}
    {% set is_open = varargs | length > 1 or varargs[0].startswith('onomast_') %}
    {{ return(builtins.ref(*varargs) if is_open else builtins.ref('onomast', varargs[0])) }}
{% endmacro %}

{% macro load_csv_rows(model, agate_table) %}
    {{ return(onomast.load_seed(model, agate_table)) }}
{% endmacro %}
