{# The normal quantile of a 95% interval. #}
{% macro z() %}{{ onomast.number(1.959963984540054) }}{% endmacro %}

{#
    The `end` (low or high) of Wilson's interval for a `rate`, where `z2_over_n` is z squared over
    the effective number of people. It holds the rate, stays inside 0 to 1, and has width at both.
#}
{% macro wilson(end, rate, z2_over_n) -%}
    {%- set sign, nearer = {'low': ('-', 'least'), 'high': ('+', 'greatest')}[end] -%}
    {{ nearer }}({{ rate }}, least(1, greatest(0, (
        {{ rate }} + {{ z2_over_n }} / 2
        {{ sign }} sqrt(abs({{ z2_over_n }} * ({{ rate }} * (1 - {{ rate }}) + {{ z2_over_n }} / 4)))
    ) / (1 + {{ z2_over_n }}))))
{%- endmacro %}
