{# What may stand between two people. A bare slash or plus is too often part of one name. #}
{% macro people_separator() %}
    {{ return('&amp;|[&;\uff06\u3001]| [/+] |[ ,][Aa][Nn][Dd] ') }}
{% endmacro %}

{# The `records` that may name several people in one of the roles `names`, as split_cells takes them. #}
{% macro cells_to_split(records, names, carried) %}
    select
        {% for role in onomast.name_roles() %}
            {{ "coalesce(trim(" ~ role ~ "), '')" if role in names else "''" }} as {{ role }},
        {% endfor %}
        {{ carried | join(', ') }}
    from {{ records }} as records
    where false
        {% for role in names if role != 'middle_name' %}
            or {{ onomast.matches(role, onomast.people_separator()) }}
        {% endfor %}
{% endmacro %}

{# A cell as words with & between people. Suffixes go, and so do the unnamed, as in "& ORS". #}
{% macro listed_people(text) %}
    {% set unnamed = onomast.stand_ins()
        + ['ALL', 'ANY', 'OTHERS?', 'ORS', 'ANOR', 'ANOTHER', 'ET ?AL', 'FAMILY', 'WIFE', 'HUSBAND'] %}
    {% set endings = [onomast.rule('suffixes'), onomast.rule('degrees')] | select | join('|') %}
    {% set words = onomast.without_asides(onomast.substitute(text, onomast.people_separator(), ' & '), ',-') %}
    {% set words = onomast.substitute(onomast.substitute(words, '[ ,]*&[ ,&]*', '&'), ' ?([,-]) ?', '$1') %}
    {% set words = onomast.without(words, endings and '(?:[ ,](?:' ~ endings ~ '))+', '', '($|[,&])', '$1') %}
    {% set words = onomast.without(words, '(?:&(?:(?:' ~ unnamed | join('|') ~ ') ?)+)+', '', '($|&)', '$1') %}
    {% set words = onomast.substitute(words, '^[,&]+|[,&]+$') %}
    {# MR & MRS LEE are two people called LEE. #}
    {{ return(onomast.substitute(onomast.without(words, onomast.rule('titles'), '^', '&', '&'), '^&([^&]+)', '$1&$1')) }}
{% endmacro %}

{#
    CTEs that end in `cell_people`: each person in those rows of `source` that name several, with
    `person` (from 1), `n_people`, last_name, first_name, middle_name and the `carried` columns.
    `source` has dataset, record_id and all four name roles, with '' for a missing name.
#}
{% macro split_cells(source, carried) %}
    {% set particles = onomast.rule('particles') %}
    {% set particle = '(?:' ~ particles ~ ') ' if particles else '&' %}
    {% set record = 'partition by dataset, record_id order by person' %}

    worded_cells as (
        select
            {{ carried | join(', ') }},
            {{ onomast.listed_people("case when last_name = '' then full_name else last_name end") }} as names,
            {{ onomast.listed_people('first_name') }} as firsts,
            {{ onomast.listed_people('middle_name') }} as middles,
            last_name = '' as is_full_name
        from {{ source }}
        {{ onomast.fence() }}
    ),

    {# A comma parts surnames, initials or whole names, but not the halves of "LEE, ANN". #}
    listed_cells as (
        select
            *,
            case
                when names not like '%&%' then names
                when
                    not is_full_name
                    or {{ onomast.matches('names', '^[A-Z]( [A-Z])*,[A-Z][ ,&]') }}
                    or (
                        {{ onomast.matches('names', '^([^,&]+ [^,&]+,)+[^,&]+ [^,&]+&[^,]+ [^,]+$') }}
                        and not {{ onomast.matches('names', '^' ~ particle) }}
                    )
                    then {{ onomast.substitute('names', ',+', '&') }}
                else names
            end as list
        from worded_cells
        {{ onomast.fence() }}
    ),

    counted_cells as (
        select
            *,
            is_full_name or {{ onomast.matches('list', '^[A-Z]( [A-Z])*&.* ') }} as has_given_names,
            1 + length(list) - length(replace(list, '&', '')) as n_names,
            1 + length(firsts) - length(replace(firsts, '&', '')) as n_firsts
        from listed_cells
    ),

    pieces as (
        select
            *,
            split_part(list, '&', least(person, n_names)) as piece
        from (
            select *, {{ onomast.each_integer(1, 'greatest(n_names, n_firsts)') }} as person
            from counted_cells
            where greatest(n_names, n_firsts) > 1
        ) as numbered
    ),

    {{ onomast.parse_full_names('pieces', 'piece') }},

    {# ANN and ANN B lack a surname. So does ANN MARIE after "LEE, BO". #}
    judged_pieces as (
        select
            *,
            {{ onomast.matches('onomast_person', '^[^ ,]+( [A-Z])*$') }}
            or (piece not like '%,%' and split_part(list, '&', 1) like '%,%')
            or (
                first_value(onomast_is_surname_first) over ({{ record }})
                and not onomast_is_surname_first and piece not like '%,%'
            ) as is_bare,
            has_given_names and not {{ onomast.matches('piece', '^(?:' ~ particle ~ ')+[^ ,]+$') }} as is_parsed
        from parsed_names
        {{ onomast.computed_once() }}
    ),

    {# They borrow the next surname, as in "ANN & BO LEE", or the one before in "LEE, BO & ANN". #}
    borrowers as (
        select
            *,
            case when has_given_names and is_bare then coalesce(
                case when list not like '%,%' and not first_value(onomast_is_surname_first) over ({{ record }}) then
                    min(case when is_parsed and not is_bare then person end)
                        over ({{ record }} rows between current row and unbounded following)
                end,
                max(case when is_parsed and not is_bare then person end)
                    over ({{ record }} rows between unbounded preceding and current row)
            ) end as lender
        from judged_pieces
    ),

    cell_people as (
        select
            {% for column in carried %}own.{{ column }}, {% endfor %}
            own.person,
            greatest(own.n_names, own.n_firsts) as n_people,
            coalesce(
                lenders.onomast_parsed_last,
                case when own.is_parsed then own.onomast_parsed_last else own.piece end
            ) as last_name,
            {% for kind, nth in [('first', 1), ('middle', 2)] %}
                case
                    when own.{{ kind }}s != '' or not own.is_parsed then split_part(own.{{ kind }}s, '&', own.person)
                    when own.lender is not null then split_part(own.onomast_person, ' ', {{ nth }})
                    else own.onomast_parsed_{{ kind }}
                end as {{ kind }}_name{{ ',' if not loop.last }}
            {% endfor %}
        from borrowers as own
        left join judged_pieces as lenders
            on own.dataset = lenders.dataset and own.record_id = lenders.record_id and own.lender = lenders.person
    )
{% endmacro %}
