{% for group in onomast.output_groups() %}
    select
        {{ onomast.literal(group.slug) }} as group_name,
        {{ onomast.literal(group.name) }} as display_name,
        {{ loop.index }} as position
    {{ 'union all' if not loop.last }}
{% endfor %}
