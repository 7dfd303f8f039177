{{ config(enabled=onomast.setting('engine', false)) }}

-- The command and the API read labels with these queries, without starting dbt.
select
    {{ onomast.literal(onomast.read_labels('label_answers', 'label_map')) }} as readings,
    {{ onomast.literal(onomast.label_problems('label_readings')) }} as problems
