{# Removes whole words that match the pattern, with what `before` and `after` match. #}
{% macro without(text, pattern, before=' ', after=' ', leave=' ') %}
    {{ return(onomast.substitute(text, before ~ '(?:' ~ pattern ~ ')' ~ after, leave) if pattern else text) }}
{% endmacro %}

{# Whether the words hold one that marks a business. #}
{% macro is_business(words) %}
    {% set marks = onomast.rule('businesses') %}
    {{ return(onomast.matches(words, '(^|[ ,-])(?:' ~ marks ~ ')($|[ ,-])') if marks else 'false') }}
{% endmacro %}

{# The pack's patterns for words that stand in for any name, such as UNKNOWN. #}
{% macro stand_ins() %}
    {{ return(onomast.pack().rules.get('placeholders', {}).get('any', [])) }}
{% endmacro %}

{# Whether the words are nothing but such stand-ins. #}
{% macro is_stand_in(words) %}
    {% set stand_ins = onomast.stand_ins() | join('|') %}
    {{ return(onomast.matches(words, '^(?:(?:' ~ stand_ins ~ ')(?: |$))+$') if stand_ins else 'false') }}
{% endmacro %}

{# Whether a cell is a spreadsheet's error, such as #NULL!, whose word may be a real name. #}
{% macro is_sheet_error(text) %}{{ return(onomast.matches(text, '^#[A-Z0-9/_]+[!?]$')) }}{% endmacro %}

{# Words, with & and any marks in `keep`, up to an aside such as "aka" or "et al". #}
{% macro without_asides(text, keep) %}
    {% set words = "replace(" ~ onomast.words(text, '&' ~ keep) ~ ", ' AND ', ' & ')" %}
    {{ return(onomast.without(words, onomast.rule('asides'), '[ ,]+', '($|[ ,].*)', '')) }}
{% endmacro %}

{# Words without the title before them, or the suffixes and degrees after. #}
{% macro without_honorifics(words) %}
    {% set degrees = onomast.rule('degrees') %}
    {% set suffixes = onomast.rule('suffixes') %}
    {% set titles = onomast.rule('titles') %}
    {% set untitled = onomast.without(words, titles and '(?:(?:' ~ titles ~ ')(?: & | |$))+', '^', '', '') %}
    {% set endings = [degrees, suffixes] | select | join('|') %}
    {% set unended = onomast.without(untitled, endings and '(?:[ ,-]+(?:' ~ endings ~ '))+', '', ' *($|,|&)', '$1') %}
    {{ return(onomast.without(unended, suffixes, '(^|[ ,])', '(?: |$)', '$1')) }}
{% endmacro %}

{#
    CTEs that end in `cleaned_names`: each (kind, raw_name) of `source` with the words that are
    the person's name ('' if none), their lookup key, is_business, and pair_bits, in which bit i is
    set if the name could be its half of the pack's ith placeholder pair, such as JOHN DOE.
#}
{% macro clean_names(source) %}
    {% set rules = onomast.pack().rules %}
    {% set placeholders = rules.get('placeholders', {}) %}

    {# Most names are one plain word that no rule mentions, and need only their case changed.
       They pass through the dear steps as nulls. #}
    {% set mentioned = rules.get('titles', []) + rules.get('suffixes', []) + rules.get('businesses', []) + placeholders.values() | sum(start=[]) %}
    sorted_names as (
        select
            kind,
            raw_name,
            case
                when not {{ onomast.matches('raw_name', '^[A-Za-z]+$') }} then raw_name
                when {{ onomast.matches('upper(raw_name)', '^(?:' ~ mentioned | join('|') ~ ')$') }} then raw_name
            end as untidy
        from {{ source }}
        {{ onomast.fence() }}
    ),

    worded_names as (
        select
            kind,
            raw_name,
            {{ onomast.without_asides('untidy', ',') }} as words
        from sorted_names
        {{ onomast.fence() }}
    ),

    {# Of several people in a cell, the first is scored. In "A & B SMITH", that is A SMITH. #}
    untitled_names as (
        {% set one = onomast.without('words', onomast.rule('comma_degrees'), ' ?, ?', '$', '') %}
        {% set one = onomast.without_honorifics(one) %}
        {% set one = onomast.without(one, onomast.rule('suffix_names'), '([^ ,]{3}) ', '$', '$1') %}
        {% set one = onomast.substitute(one, '^([A-Z]) ?&.* |^&|&.*', '$1 ') %}
        select
            kind,
            raw_name,
            {{ onomast.is_business('words') }} and not {{ onomast.is_stand_in('words') }} as is_business,
            trim({{ onomast.substitute(one, '[ ,]+', ' ') }}) as words
        from worded_names
        {{ onomast.fence() }}
    ),

    {# An initial after a name is no part of it: DANIEL A is not DANIELA. #}
    real_names as (
        {% set fillers = (onomast.stand_ins() + ['[0-9]+']) | join('|') %}
        {% set untitled = onomast.without('words', onomast.rule('title_names'), '^', ' ([^ ]{2})', '$1') %}
        {% set spaced = "' ' || case when kind = 'first' then " ~ untitled ~ " else words end || ' '" %}
        {% set real = onomast.without(spaced, '(?:(?:' ~ fillers ~ ') )+', after='') %}
        select
            kind,
            raw_name,
            coalesce(is_business, false) as is_business,
            words as typed_words,
            case
                when words is null then coalesce(upper(raw_name), '')
                when is_business or {{ onomast.is_sheet_error('raw_name') }} then ''
                {% for kind, stand_ins in placeholders.items() if kind != 'any' %}
                    when kind = {{ onomast.literal(kind) }} and {{ onomast.matches('words', '^(?:' ~ stand_ins | join('|') ~ ')$') }} then ''
                {% endfor %}
                else {{ onomast.substitute('trim(' ~ real ~ ')', '( [A-Z])+$') }}
            end as words
        from untitled_names
        {{ onomast.fence() }}
    ),

    cleaned_names as (
        select
            kind,
            raw_name,
            is_business,
            words,
            replace(words, ' ', '') as name_key,
            0
            {% for pair in rules.get('placeholder_pairs', []) %}
                + case
                    {% for kind, halves in zip(['first', 'last'], pair) %}
                        {% set listed = onomast.literals(halves) %}
                        when kind = '{{ kind }}' and (words in ({{ listed }}) or typed_words in ({{ listed }})) then 1
                    {% endfor %}
                    else 0
                end * {{ 2 ** loop.index0 }}
            {% endfor %}
            as pair_bits
        from real_names
    )
{% endmacro %}

{% macro literals(texts) %}
    {%- for text in texts %}{{ onomast.literal(text) }}{{ ', ' if not loop.last }}{% endfor -%}
{% endmacro %}
