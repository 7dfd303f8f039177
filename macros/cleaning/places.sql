{# A typed place without what exports add: quotes, "1400000US", "ZCTA5", "19,104" and ".0". #}
{% macro bare_code(text) %}
    {% set bare = onomast.substitute(onomast.upper(text), "^[ \u00a0\t='\"]*(?:[0-9]{3}[0-9A-Z]{4}US|ZCTA5 )?|(?:[.]0)?[ \u00a0\t\"-]*$") %}
    {{ return(onomast.substitute(bare, '([0-9]),([0-9]{3})', '$1$2')) }}
{% endmacro %}

{# The form in which a place is looked up. Leading zeros go, since spreadsheets lose them. #}
{% macro place_key(text) %}
    {{ return(onomast.substitute(onomast.lookup_key(text), '^0+([0-9]+)$', '$1')) }}
{% endmacro %}

{# A postal code without its extension. Eight digits are a ZIP+4 that lost a zero. #}
{% macro without_extension(code, level) %}
    {% set short = '[0-9]{3,' ~ level.digits | int ~ '}' %}
    {% set extended = '^(' ~ short ~ ')[ +\u2013-]*[0-9]{' ~ level.extension | int ~ '}$' %}
    case
        when {{ onomast.matches(code, '^' ~ short ~ '$') }} then {{ code }}
        when {{ onomast.matches(code, extended) }} then {{ onomast.substitute(code, extended, '$1') }}
    end
{% endmacro %}

{#
    The whole code of a level whose codes begin with their parent's, from the code itself, with or
    without its leading zero, or from its own digits and the parent's whole code. Null otherwise.
#}
{% macro whole_code(code, level, parent_code=none, parent_digits=0) %}
    {% set digits = level.digits | int %}
    {% set own = digits - parent_digits | int %}
    case
        when {{ onomast.matches(code, '^[0-9]{' ~ (digits - 1) ~ ',' ~ digits ~ '}$') }} then lpad({{ code }}, {{ digits }}, '0')
        {% if parent_code %}
            when {{ onomast.matches(code, '^(?:[0-9]{1,' ~ own ~ '}|[0-9]{1,4}[.][0-9]{2})$') }}
                then {{ parent_code }} || lpad(replace({{ code }}, '.', ''), {{ own }}, '0')
        {% endif %}
    end
{% endmacro %}
