{# Each distinct value of the outcomes, controls and strata, as a level or a number. #}
{% macro read_values() %}
    {% set declared = [['stratum', 'category']] %}
    {% for column in onomast.analysed_columns() %}
        {% do declared.append([column.alias, column.type]) %}
    {% endfor %}

    with raw_values as (
        {% for alias, type in declared %}
            select
                '{{ alias }}' as column_id,
                cast({{ onomast.literal(type) if type else 'null' }} as {{ dbt.type_string() }}) as declared_type,
                {{ alias }} as raw_value,
                {{ onomast.substitute(onomast.lower(alias), '^[\t\n\r \u00a0]+|[\t\n\r \u00a0]+$') }} as folded,
                count(*) as n_records
            from {{ onomast.step('stg_onomast__records') }}
            where {{ alias }} is not null
            group by {{ alias }}
            {{ 'union all' if not loop.last }}
        {% endfor %}
    ),

    filled as (
        select
            *,
            {{ onomast.bare_number('folded') }} as bare,
            folded in ({{ onomast.unknown_words() }}) as is_unknown
        from raw_values
        where column_id = 'stratum' or folded not in ({{ onomast.literals(onomast.spec().blanks) }})
        {{ onomast.fence() }}
    ),

    parsed as (
        select
            *,
            {{ onomast.yes_or_no('folded') }} as answer,
            {{ onomast.read_number('bare', '.') }} as with_point,
            {{ onomast.read_number('bare', ',') }} as with_comma
        from filled
    ),

    -- A column has one decimal mark: the comma only if that reads more of its cells.
    marks as (
        select
            column_id,
            count(with_comma) > count(with_point) as has_comma
        from parsed
        group by column_id
    ),

    numbered as (
        select
            parsed.*,
            case when marks.has_comma then parsed.with_comma else parsed.with_point end as number
        from parsed
        inner join marks on parsed.column_id = marks.column_id
    ),

    tallies as (
        select
            column_id,
            max(declared_type) as declared_type,
            sum(case when is_unknown then 0 else n_records end) as n_records,
            count(case when not is_unknown then 1 end) as n_values,
            count(answer) as n_answers,
            count(number) as n_numbers,
            sum(case when number is not null then n_records else 0 end) as n_numeric_records,
            count(case when number = floor(number) then 1 end) as n_whole,
            count(case when {{ onomast.matches('folded', '^0[0-9]+$') }} then 1 end) as n_padded,
            -- 1.200 beside 350: no format for decimals would write both.
            count(with_comma) = count(number)
            and count(case when {{ onomast.matches('bare', '^-?[1-9][0-9]{0,2}$') }} then 1 end) > 0
            and count(case when number <> with_comma and bare like '%.__0' then 1 end) > 0 as has_doubtful_point,
            max(number) - min(number) + 1 as span
        from numbered
        group by column_id
    ),

    -- `code`, `doubtful` and `identifier` are refused, and so is a number with a few words in it.
    types as (
        select
            column_id,
            case
                when declared_type is not null then declared_type
                when n_answers = n_values then 'yes_no'
                when n_padded > 0 or n_numeric_records < 0.5 * n_records then 'category'
                when n_values <= 30 and (n_numbers < n_values or n_values = 1) then 'category'
                when has_doubtful_point then 'doubtful'
                when n_whole < n_values then 'number'
                when n_values <= 30 then case when column_id like 'outcome%' then 'code' else 'category' end
                when n_values < 1000 then 'number'
                when n_values >= 0.999 * n_records then 'identifier'
                when n_values = span and n_values >= 0.25 * n_records then 'identifier'
                else 'number'
            end as column_type
        from tallies
    ),

    typed as (
        select
            numbered.*,
            types.column_type
        from numbered
        inner join types on numbered.column_id = types.column_id
        where types.column_type = 'category' or not numbered.is_unknown
    ),

    -- Levels that differ only in case are one level, under its commonest spelling. So are 2 and 2.0.
    levels as (
        select
            column_id,
            raw_value,
            first_value({{ onomast.substitute('raw_value', '^(-?[0-9]+)[.]0$', '$1') }}) over (
                partition by column_id, {{ onomast.substitute('folded', '^(-?[0-9]+)[.]0$', '$1') }}
                order by n_records desc, raw_value asc
            ) as level
        from typed
        where column_type = 'category'
    ),

    readings as (
        select
            typed.column_id,
            typed.column_type,
            typed.raw_value,
            typed.n_records,
            case when typed.column_type = 'yes_no' then typed.answer else levels.level end as level,
            case when typed.column_type not in ('yes_no', 'category') then typed.number end as number
        from typed
        left join levels on typed.column_id = levels.column_id and typed.raw_value = levels.raw_value
    ),

    counted as (
        select
            *,
            sum(n_records) over (partition by column_id, level, number) as n_alike,
            sum(n_records) over (partition by column_id order by number) as n_so_far,
            cast(sum(n_records) over (partition by column_id) as {{ onomast.type_double() }}) as n_all,
            number - sum(n_records * number) over (partition by column_id) / sum(n_records) over (partition by column_id) as centred
        from readings
    )

    -- Engines sort text in different ways, but agree on its hash.
    select
        column_id,
        column_type,
        raw_value,
        n_records,
        level,
        number,
        case when level is not null then dense_rank() over (partition by column_id order by n_alike desc, md5(level) asc) end as code,
        centred / nullif(2 * sqrt(sum(n_records * centred * centred) over (partition by column_id) / n_all), 0) as standard,
        case when number is not null then (n_so_far - n_alike / 2.0) / n_all - 0.5 end as centred_rank
    from counted
{% endmacro %}
