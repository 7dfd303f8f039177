{# The normal quantile of a 95% interval. #}
{% macro z() %}{{ onomast.number(1.959963984540054) }}{% endmacro %}

{#
    The `end` (low or high) of Wilson's interval for a `rate`, where `pull` is z squared over the
    effective number of people. It holds the rate, stays inside 0 to 1, and has width at both.
#}
{% macro wilson(end, rate, pull) -%}
    {%- set sign, nearer = {'low': ('-', 'least'), 'high': ('+', 'greatest')}[end] -%}
    {{ nearer }}({{ rate }}, least(1, greatest(0, (
        {{ rate }} + {{ pull }} / 2 {{ sign }} sqrt(abs({{ pull }} * ({{ rate }} * (1 - {{ rate }}) + {{ pull }} / 4)))
    ) / (1 + {{ pull }}))))
{%- endmacro %}
