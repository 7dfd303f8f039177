{# A one-line address in upper case, with commas for its line breaks and no country or coordinates at its end. #}
{% macro plain_address(text) %}
    {% set country = onomast.pack().get('country', []) | join('|') %}
    {% set plain = onomast.substitute('upper(replace(' ~ text ~ ", '.', ''))", '[ \t]*[,;\r\n][,;\r\n \t]*', ',') %}
    {{ return(onomast.substitute(plain, ('(?:[ ,](?:' ~ country ~ '))?' if country else '') ~ '(?:[ ,]*[(][0-9, -]+[)])?[ ,]*$')) }}
{% endmacro %}

{# The ZIP that ends a plain address, or null. The number of a box or a flat is none. #}
{% macro address_zip(address) -%}
    {%- set ending = '[ ,]([0-9]{5})(?:[ -]?[0-9]{4})?$' -%}
    {%- set unit = '(?:^|[ ,])(?:BOX|BX|POB|P ?O|PMB|APT|UNIT|STE|SUITE|LOT|ROOM|RM|NO|#|ROAD|RD|ROUTE|HWY|CR) [0-9]{5}$' -%}
    case
        when {{ onomast.matches(address, ending) }} and not {{ onomast.matches(address, unit) }}
            then left({{ onomast.substitute(address, '^.*?' ~ ending, '$1') }}, 5)
    end
{%- endmacro %}

{#
    What may be the state of a plain address, or null. It must follow a comma or a town, since a
    street may end in CT or NE.
#}
{% macro address_state(address) -%}
    {%- set zip = '(?:[ ,][0-9]{5}(?:[ -]?[0-9]{4})?)?$' -%}
    {%- set letters = '^(?:.*,|.*,[^0-9,]+ |[^0-9,]+ )([A-Z]{2})' ~ zip -%}
    {%- set written = '^(?:.*,)?[^0-9,]+,([A-Z ]+?)' ~ zip -%}
    case
        when {{ onomast.matches(address, '^[0-9][^,]*,NE$') }} then null
        when {{ onomast.matches(address, letters) }} and not {{ onomast.matches(address, '^[^,]* (?:CT|WY|LA|AL)$') }}
            then {{ onomast.substitute(address, letters, '$1') }}
        when {{ onomast.matches(address, written) }} then {{ onomast.substitute(address, written, '$1') }}
    end
{%- endmacro %}
