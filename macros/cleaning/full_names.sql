{#
    CTEs that end in `parsed_names`: the rows of `source`, with the column `full_name` cut into
    onomast_parsed_first, _middle and _last. The parts are cleaned later, like any others.
#}
{% macro parse_full_names(source, full_name) %}
    {% set particles = onomast.rule('particles') %}
    {% set surname = ('(?:(?:' ~ particles ~ ') )*' if particles else '') ~ '[^ ]+' %}
    {% set surname_odds = onomast.lookup('ref_surname_odds') %}
    {# How sure the lists must be to overrule First Last. #}
    {% set odds_to_turn = 20 %}

    {# Two or three plain words that no rule mentions pass through the dear steps as nulls. #}
    {% set rules = ['titles', 'title_names', 'suffixes', 'suffix_names', 'degrees', 'asides', 'businesses'] %}
    {% set mentioned = ['AND'] + onomast.stand_ins() %}
    {% for rule in rules if onomast.rule(rule) %}{% do mentioned.append(onomast.rule(rule)) %}{% endfor %}
    sorted_full_names as (
        select
            *,
            upper({{ full_name }}) as onomast_upper,
            case
                when not {{ onomast.matches(full_name, '^[A-Za-z]+,? [A-Za-z]+( [A-Za-z]+)?$') }} then {{ full_name }}
                when {{ onomast.matches('upper(' ~ full_name ~ ')', '(?:^| )(?:' ~ mentioned | join('|') ~ ')(?:$|[ ,])') }} then {{ full_name }}
            end as onomast_untidy
        from {{ source }}
        {{ onomast.fence() }}
    ),

    worded_full_names as (
        select
            *,
            {{ onomast.substitute(onomast.without_asides('onomast_untidy', ',-'), ' ?([,-]) ?', '$1') }} as onomast_words
        from sorted_full_names
        {{ onomast.fence() }}
    ),

    {# The first of several people. In "ANN & BO LEE" she shares the surname of the last. #}
    single_full_names as (
        {% set one = onomast.without('onomast_words', onomast.rule('comma_degrees'), '^([^,]+ [^,]+|.+,.+),', '$', '$1') %}
        {# Dockets number the unknown, as in JOHN DOE 2 or JANE DOE 1-10. #}
        {% set one = onomast.without_honorifics(onomast.substitute(one, ' [0-9][0-9 -]*$')) %}
        {# Judge and Senior are names too, so they go only where two other names are left. #}
        {% set one = onomast.without(one, onomast.rule('title_names'), '^', ' ([^,&]+ [^ ,&]{2,})$', '$1') %}
        {% set one = onomast.without(one, onomast.rule('suffix_names'), '^([^ ].*[ ,][^ ,]{2,}) ', '$', '$1') %}
        {% set one = onomast.substitute(one, '^([^ ,&]+(?: [A-Z])?) ?&.*?[^ &] (' ~ surname ~ ')$', '$1 $2') %}
        select
            *,
            case
                when onomast_words is null then replace(onomast_upper, ', ', ',')
                else {{ onomast.substitute(one, '^[ ,&]+|[ ,]*(&.*)?$') }}
            end as onomast_person
        from worded_full_names
        {{ onomast.fence() }}
    ),

    {# Deeds and dockets write SMITH JOHN. The words at the two ends tell, record by record. #}
    judged_full_names as (
        select
            people.*,
            people.onomast_person like '% %' and people.onomast_person not like '%,%' and (
                coalesce(heads.odds, 1) > {{ odds_to_turn }} * coalesce(tails.odds, 1)
                or {{ onomast.matches('people.onomast_person', '^[^ ]{2,} .*[^ ]{2} [A-UW-Z]$') }}
            ) as onomast_is_surname_first
        from (select *, split_part(onomast_person, ' ', -1) as onomast_last_word from single_full_names) as people
        left join {{ surname_odds }} as heads on split_part(people.onomast_person, ' ', 1) = heads.name_key
        left join {{ surname_odds }} as tails on people.onomast_last_word = tails.name_key
        {{ onomast.fence() }}
    ),

    {# All become "LAST,FIRST MIDDLE". With an initial at its end, the word before is the first name. #}
    ordered_full_names as (
        select
            *,
            case
                when {{ onomast.is_stand_in("replace(onomast_words, ',', ' ')") }} or {{ onomast.is_sheet_error('onomast_untidy') }} then ','
                when {{ onomast.is_business('onomast_words') }} then replace(onomast_words, ',', ' ') || ','
                when onomast_person like '%,%' and onomast_words is null then onomast_person
                when onomast_person like '%,%' then {{ onomast.substitute('onomast_person', ', *(?:, *)*', ',') }}
                when onomast_person not like '% %' then onomast_person || ','
                when onomast_is_surname_first then case
                    when {{ onomast.matches('onomast_person', ' [^ ]{2,} [A-Z]$') }}
                        then {{ onomast.substitute('onomast_person', '^(.+) ([^ ]+ [A-Z])$', '$1,$2') }}
                    else {{ onomast.substitute('onomast_person', '^(' ~ surname ~ ') (.+)$', '$1,$2') }}
                end
                {% if particles %}
                    when {{ onomast.matches('onomast_person', ' (?:' ~ particles ~ ') [^ ]+$') }}
                        then {{ onomast.substitute(onomast.substitute('onomast_person', ' (' ~ surname ~ ')$', ',$1'), '^(.*),(.*)$', '$2,$1') }}
                {% endif %}
                else onomast_last_word || ',' || left(onomast_person, length(onomast_person) - length(onomast_last_word) - 1)
            end as onomast_ordered
        from judged_full_names
        {{ onomast.fence() }}
    ),

    untitled_full_names as (
        {% set titles = onomast.rule('titles') %}
        select
            *,
            {% set given = "split_part(onomast_ordered, ',', 2)" %}
            case when onomast_words is null then {{ given }} else {{ onomast.without(given, titles, '^', ' ', '') }} end as onomast_given
        from ordered_full_names
    ),

    parsed_names as (
        select
            *,
            split_part(onomast_ordered, ',', 1) as onomast_parsed_last,
            split_part(onomast_given, ' ', 1) as onomast_parsed_first,
            substr(onomast_given, length(split_part(onomast_given, ' ', 1)) + 2) as onomast_parsed_middle
        from untitled_full_names
    )
{% endmacro %}
